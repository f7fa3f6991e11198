// One photo in the overview.

import { editorLink, picture } from "../api.js";
import { classes, html, plural, sentence, svg } from "../dom.js";
import { flagsOf, reasons } from "../folder.js";

export function cardOf(card) {
  const photo = card.hasPhoto
    ? html("img", { src: picture(card, "thumbnail"), alt: "", loading: "lazy" })
    : html("span", { class: "quiet" }, "No photo");
  const link = html(
    "a",
    { href: editorLink(card.name) },
    html("div", { class: "thumbnail" }, photo, outlines(card), badge(card)),
    html("h3", { title: card.name }, card.name),
    card.walls.map((wall, index) => wallLines(wall, card.walls.length > 1 && `${index + 1}`)),
    !card.walls.length && html("p", {}, card.rejected ? "Rejected" : "No wall"),
    card.notes.map((note) => html("p", { class: "quiet" }, sentence(note))),
  );
  return html("li", {}, link);
}

function outlines({ size, walls }) {
  const polygons = walls.map(({ pieces, check }) =>
    pieces.map((points) =>
      svg("polygon", { points, class: classes({ wall: true, flagged: check }) }),
    ),
  );
  return svg("svg", { viewBox: `0 0 ${size.join(" ")}`, "aria-hidden": true }, polygons);
}

function badge(card) {
  if (card.isChecked) return html("span", { class: "badge good" }, "✓ Checked");
  return flagsOf(card).length > 0 && html("span", { class: "badge flag" }, "! Look");
}

function wallLines(wall, number) {
  const figures = [
    wall.window_wall_ratio != null && `ratio ${wall.window_wall_ratio.toFixed(2)}`,
    wall.storeys && plural(wall.storeys, "storey"),
    plural(wall.windows, "window"),
    wall.building,
  ];
  return [
    html("p", {}, number && html("b", {}, `${number} `), figures.filter(Boolean).join(" · ")),
    ...reasons(wall.check).map((reason) => html("p", { class: "reason" }, sentence(reason))),
  ];
}
