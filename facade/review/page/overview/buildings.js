// Each building's ratio to each side, as buildings.csv has it.

import { html, sentence } from "../dom.js";

const SIDES = ["north", "east", "south", "west"];

export function buildingsTable(buildings, choose) {
  if (!buildings.length) {
    return html("p", { class: "quiet" }, "Give a wall a building and an azimuth to see them here.");
  }
  const headings = ["building", ...SIDES].map((name) =>
    html("th", { scope: "col" }, sentence(name)),
  );
  const rows = buildings.map((building) => rowOf(building, choose));
  return html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows));
}

function rowOf({ building, check, ...ratios }, choose) {
  const name = html("button", { class: "link", onclick: () => choose(building) }, building);
  const flag = check && html("span", { class: "reason", title: check, "aria-label": check });
  const cells = SIDES.map((side) => html("td", {}, ratios[side]?.toFixed(2) ?? "–"));
  return html("tr", {}, html("th", { scope: "row" }, name, flag), cells);
}
