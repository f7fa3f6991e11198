// Footprints, cameras and measured sides. The server gives them in metres, east and south.

import { classes, html, svg } from "./dom.js";

const ZOOM_RATE = 1.002;

export function planOf({ box, footprints, cameras, sides }, chooseBuilding, choosePhoto) {
  const plan = svg(
    "svg",
    { class: "plan", viewBox: box.join(" "), role: "img", "aria-label": "A plan of the walls" },
    footprints.map(({ name, rings }) => {
      const d = rings.map((ring) => `M${ring}z`).join("");
      return titled("path", { d, class: "footprint", onclick: () => chooseBuilding(name) }, name);
    }),
    sides.map(({ name, line, check }) => {
      const attributes = { d: `M${line}`, class: classes({ side: true, flagged: check }) };
      return titled("path", { ...attributes, onclick: () => choosePhoto(name) }, name);
    }),
    cameras.map(({ name, at, sight }) => [
      svg("path", { d: `M${at} ${sight}`, class: "sight" }),
      titled("path", { d: `M${at}h0`, class: "camera", onclick: () => choosePhoto(name) }, name),
    ]),
  );
  makeMovable(plan);
  const legend = "North is up.  ● camera  ━ measured  ┅ flagged";
  return [plan, html("p", { class: "quiet legend" }, legend)];
}

const titled = (tag, attributes, title) => svg(tag, attributes, svg("title", {}, title));

function makeMovable(plan) {
  const box = plan.viewBox.baseVal;
  plan.onwheel = (event) => {
    event.preventDefault();
    const at = new DOMPoint(event.x, event.y).matrixTransform(plan.getScreenCTM().inverse());
    const factor = ZOOM_RATE ** event.deltaY;
    box.x = at.x + (box.x - at.x) * factor;
    box.y = at.y + (box.y - at.y) * factor;
    box.width *= factor;
    box.height *= factor;
  };
  plan.onpointermove = ({ buttons, movementX, movementY }) => {
    const scale = plan.getScreenCTM().a;
    if (buttons) Object.assign(box, { x: box.x - movementX / scale, y: box.y - movementY / scale });
  };
}
