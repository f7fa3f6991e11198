// The chosen wall's flags and figures.

import { byId, fill, html, sentence } from "../dom.js";
import { reasons } from "../folder.js";
import { editor } from "./editor.js";

const decimals =
  (digits, unit = "") =>
  (value) =>
    value.toFixed(digits) + unit;
const FIGURES = {
  window_wall_ratio: ["Window-to-wall ratio", decimals(3)],
  glazing_ratio: ["With shop fronts", decimals(3)],
  storeys: ["Storeys", String],
  windows: ["Windows", String],
  doors: ["Doors", String],
  shops: ["Shop fronts", String],
  hidden: ["Hidden", (share) => `${Math.round(100 * share)}%`],
  cut_off: ["Cut off", String],
  wall_area_m2: ["Wall area", decimals(1, " m²")],
  size_from: ["Size from", String],
};
const ALWAYS_SHOWN = ["window_wall_ratio", "storeys", "windows"];
const STATES = { confirmed: "✓", rejected: "rejected" };

export function showPanel() {
  const { draft, drawing, wall } = editor;
  const figures = draft.withoutOutline ?? editor.figuresOf(wall);
  const hadFocus = byId("walls").contains(document.activeElement);
  fill(byId("walls"), drawing.walls.map(wallButton));
  if (hadFocus) editor.photo.root.focus();
  fill(
    byId("flags"),
    verdict(figures),
    draft.notes.map((note) => line("quiet", note)),
  );
  fill(byId("figures"), figures ? Object.keys(FIGURES).map((name) => figure(name, figures)) : []);
}

function wallButton(wall) {
  const figures = editor.figuresOf(wall);
  const name = figures?.wall === 1 ? "Main" : `Wall ${figures?.wall ?? ""}`;
  const state = figures?.check ? "!" : (STATES[wall.status] ?? "");
  const attributes = { "aria-pressed": wall === editor.wall, onclick: () => editor.goTo(wall) };
  return html("button", attributes, `${name} ${state}`);
}

const line = (look, text) => html("p", { class: look }, sentence(text));

function verdict(figures) {
  const { wall } = editor;
  if (figures?.check) return reasons(figures.check).map((reason) => line("reason", reason));
  if (!wall) return line("quiet", "No wall. Draw one, or confirm that there is none.");
  if (wall.status === "rejected") return line("quiet", "Rejected: it is in no table.");
  if (figures === undefined && editor.draft.isSaved)
    return line("reason", "It lies outside the photo");
  if (wall.status === "confirmed") return line("good", "✓ Confirmed");
  return line(
    "quiet",
    wall.status === "corrected" ? "Corrected, and not yet confirmed" : "No flag",
  );
}

function figure(name, figures) {
  const [[title, written], value] = [FIGURES[name], figures[name]];
  const isRepeated = name === "glazing_ratio" && value === figures.window_wall_ratio;
  const saysNothing = !value || value < 0.005 || isRepeated;
  if (saysNothing && !ALWAYS_SHOWN.includes(name)) return null;
  const text = value == null ? "–" : written(value);
  return html("div", { "data-figure": name }, html("dt", {}, title), html("dd", {}, text));
}
