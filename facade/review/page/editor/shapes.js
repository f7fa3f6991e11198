// What is drawn over a stage: outlines, which zoom with it, and handles, which keep their size.

import { classes, svg } from "../dom.js";
import { between } from "./plane.js";

const HANDLE = 5; // half its side, in pixels
const MIN_SIDE = 36; // pixels, below which a side has no handle for a new corner
const elements = new WeakMap(); // of each plane's objects, so that hundreds are not drawn anew

export function drawOn(stage, editor, walls, objects) {
  const polygon = (corners, attributes) =>
    svg("polygon", { points: corners.map(stage.plane.fromPhoto), ...attributes });
  const casing = (wall) =>
    polygon(wall.outline.corners, {
      class: classes({ casing: true, chosen: wall === editor.wall }),
    });
  const wallShape = (wall) =>
    polygon(wall.outline.corners, { class: wallClass(wall, editor), "data-wall": wall.key });

  if (!elements.has(stage.plane)) elements.set(stage.plane, new WeakMap());
  const known = elements.get(stage.plane);
  const objectShape = (object) => {
    if (!known.has(object))
      known.set(object, polygon(object.corners, { "data-object": object.key }));
    const isCounted = editor.holderOf(object) === editor.wall?.key;
    const look = classes({ object: true, [`is-${object.label}`]: true, elsewhere: !isCounted });
    if (known.get(object).getAttribute("class") !== look)
      known.get(object).setAttribute("class", look);
    return known.get(object);
  };

  stage.draw(
    [...walls.map(casing), ...walls.map(wallShape), ...objects.map(objectShape)],
    [
      stage === editor.photo && walls.includes(editor.wall) && hiddenPart(stage, editor),
      objects.filter((object) => object.label !== "window").map((each) => initial(stage, each)),
      walls.map((wall) => number(stage, wall, editor)),
      !editor.tool && walls.includes(editor.wall) && wallHandles(stage, editor),
      objects.includes(editor.object) && objectHandles(stage, editor),
      editor.tool && sketch(stage, editor),
    ],
  );
}

const wallClass = (wall, editor) =>
  classes({
    wall: true,
    chosen: wall === editor.wall,
    rejected: wall.status === "rejected",
    flagged: editor.figuresOf(wall)?.check,
  });

const line = (stage, corners, look, more = {}) =>
  svg("polygon", { points: corners.map(stage.toPane), class: look, ...more });

function hiddenPart(stage, { draft, wall }) {
  const d = draft.state.hidden.map((ring) => `M${ring.map(stage.toPane)}z`).join("");
  return [
    svg("clipPath", { id: "chosen-wall" }, line(stage, wall.outline.corners)),
    svg("path", { d, class: "hidden", "clip-path": "url(#chosen-wall)" }),
  ];
}

function handle(stage, point, look, more) {
  const [x, y] = stage.toPane(point);
  const square = { x: x - HANDLE, y: y - HANDLE, width: 2 * HANDLE, height: 2 * HANDLE };
  return svg("rect", { ...square, class: `handle ${look}`, ...more });
}

function label(stage, corners, text, look) {
  const [left, top, right, bottom] = stage.plane.box(corners);
  const [x, y] = stage.toPane(stage.plane.toPhoto(between([left, top], [right, bottom])));
  return svg("text", { x, y, class: look }, text);
}

const initial = (stage, object) =>
  label(stage, object.corners, object.label[0].toUpperCase(), "initial");

function number(stage, wall, editor) {
  const isNeeded = wall !== editor.wall;
  return isNeeded && label(stage, wall.outline.corners, editor.nameOf(wall), "number");
}

function wallHandles(stage, { wall, corner }) {
  const { corners } = wall.outline;
  const sides = corners.map((start, at) => [start, corners[(at + 1) % corners.length]]);
  const isLong = (side) => {
    const [[x, y], [u, v]] = side.map(stage.toPane);
    return Math.hypot(x - u, y - v) > MIN_SIDE;
  };
  const middleOf = (side) => stage.toPhoto(between(...side.map(stage.toPane)));
  return [
    ...sides.map((side, at) => line(stage, side, "grip", { "data-side": at })),
    ...sides.map(
      (side, at) => isLong(side) && handle(stage, middleOf(side), "middle", { "data-middle": at }),
    ),
    ...corners.map((point, at) =>
      handle(stage, point, at === corner ? "chosen" : "", { "data-corner": at }),
    ),
  ];
}

function objectHandles(stage, editor) {
  const plane = editor.planeOf(editor.object);
  const box = plane.rectangle(plane.box(editor.object.corners));
  const handles = box.map((point, at) => handle(stage, point, "chosen", { "data-resize": at }));
  return [line(stage, box, "sketch"), ...handles];
}

function sketch(stage, { tool, cursor }) {
  const [x, y] = stage.toPane(cursor);
  return [
    line(stage, tool.sketch(cursor), "sketch"),
    ...tool.points.map((point) => handle(stage, point, "")),
    svg("path", { d: `M${x - 14},${y}h28M${x},${y - 14}v28`, class: "sketch" }),
  ];
}
