// What the keys and buttons do.

import * as api from "../api.js";
import { editor } from "./editor.js";
import * as edits from "./edits.js";
import { between } from "./plane.js";
import { takeUp } from "./tools.js";

const STEP = 2; // pixels of the pane, for each press of an arrow
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const after = (items, item, by) =>
  items.at((Math.max(items.indexOf(item), by < 0 ? 0 : -1) + by) % items.length);
const wayOf = (event) => (event?.shiftKey ? -1 : 1);

/** `isOnly` rejects the photo's other unchecked walls, which are often the neighbours'. */
export async function confirm(isOnly) {
  const { draft, wall } = editor;
  await draft.settled; // so that it is the flags of the last edit that are accepted
  if (editor.isTurning || editor.draft !== draft || editor.wall?.key !== wall?.key) return;
  const accepted = editor.figuresOf(wall)?.check ?? "";
  const judged = (each) => {
    if (each.status === "rejected") return each;
    if (each === editor.wall) return { ...each, status: "confirmed", accepted };
    return isOnly && editor.needsCheck(each) ? { ...each, status: "rejected" } : each;
  };
  judge({ ...editor.drawing, walls: editor.drawing.walls.map(judged) });
}

export function reject() {
  const { drawing, wall } = editor;
  const status = wall?.status === "rejected" ? "corrected" : "rejected";
  const changed = edits.changeWall(drawing, wall?.key, () => ({ status }));
  if (status === "rejected") judge(changed);
  else editor.commit(changed);
}

function judge(drawing) {
  const judged = editor.wall?.key;
  editor.commit(drawing);
  const wall = drawing.walls.find((each) => each.key !== judged && editor.needsCheck(each));
  if (wall) editor.goTo(wall);
  else editor.turn(1);
}

/** On a photo with nothing to undo, it takes back the verdict that led here. */
export function undo() {
  const draft = editor.draft.canUndo ? editor.draft : editor.lastEdited;
  if (editor.tool?.points.length) editor.tool.points.pop();
  else if (draft?.canUndo) {
    draft.step(-1);
    location.hash = api.editorLink(draft.name);
  }
  editor.choose({});
}

export function redo() {
  editor.draft.step(1);
  editor.choose({});
}

export function back() {
  if (editor.tool || editor.object || editor.corner !== null) takeUp(null);
  else location.hash = "";
}

export const nextWall = (event) =>
  editor.goTo(after(editor.drawing.walls, editor.wall, wayOf(event)));

export function nextCorner(event) {
  const { corners } = editor.wall.outline;
  editor.choose({ corner: after([...corners.keys()], editor.corner, wayOf(event)) });
  editor.photo.reveal(corners[editor.corner]);
}

/** In reading order on the chosen wall, and then the others. */
export function nextObject(event) {
  const plane = editor.wallPlane();
  const places = editor.drawing.objects.filter(editor.isInView).map((object) => {
    const [left, top, , bottom] = plane.box(object.corners);
    return {
      object,
      left,
      top,
      middle: (top + bottom) / 2,
      isOwn: editor.holderOf(object) === editor.wall?.key,
    };
  });
  places.sort(
    (a, b) => b.isOwn - a.isOwn || (a.middle < b.top ? -1 : b.middle < a.top ? 1 : a.left - b.left),
  );
  const objects = places.map(({ object }) => object);
  editor.choose({ object: after(objects, editor.object, wayOf(event)) });
  editor.photo.reveal(editor.object.corners[0]);
}

export function insertCorner() {
  const { key, outline } = editor.wall;
  const corner = (editor.corner ?? 0) + 1;
  const middle = between(
    outline.corners[corner - 1],
    outline.corners[corner % outline.corners.length],
  );
  editor.commit(
    edits.setCorners(editor.drawing, key, outline.corners.toSpliced(corner, 0, middle)),
  );
  editor.choose({ corner });
}

/** The chosen opening, or else the chosen corner, or else the wall. */
export function remove() {
  const { drawing, wall, object, corner } = editor;
  if (object) editor.commitObject(object, edits.removeObject(drawing, object.key));
  else if (corner === null) editor.commit(edits.removeWall(drawing, wall.key));
  else
    editor.commit(edits.setCorners(drawing, wall.key, wall.outline.corners.toSpliced(corner, 1)));
  editor.choose({});
}

export function relabel(event) {
  const { drawing, object, draft } = editor;
  const label = after(draft.photo.classes, object.label, wayOf(event));
  editor.commitObject(object, edits.changeObject(drawing, object.key, { label }));
}

/** Centred on the cursor. */
export function duplicate() {
  const { label, corners, view } = editor.object;
  const plane = editor.planeOf(editor.object);
  const [left, top, right, bottom] = plane.box(corners);
  const [x, y] = plane.fromPhoto(editor.cursor);
  const isOnItself = left < x && x < right && top < y && y < bottom;
  const by = isOnItself
    ? [1.5 * (right - left), 0]
    : [x - (left + right) / 2, y - (top + bottom) / 2];
  const object = edits.keyed({ label, corners: plane.shifted(corners, by), view });
  editor.commitObject(object, edits.addObject(editor.drawing, object));
  editor.choose({ object });
}

export function nudge({ key, shiftKey, altKey }) {
  const { drawing, wall, object, corner, tool, photo } = editor;
  const pixels = DIRECTIONS[key].map((way) => way * STEP * (shiftKey ? 10 : 1));
  const [dx, dy] = pixels.map((length) => length / photo.scale);
  const moved = ([x, y]) => [x + dx, y + dy];
  if (tool) {
    editor.cursor = moved(editor.cursor);
    photo.reveal(editor.cursor);
    editor.render();
  } else if (object) {
    const plane = editor.planeOf(object);
    const [left, top, right, bottom] = plane.box(object.corners);
    const corners = altKey
      ? plane.fitted(object.corners, [left, top, right + dx, bottom + dy])
      : plane.shifted(object.corners, [dx, dy]);
    const changed = edits.changeObject(drawing, object.key, { corners, found: null });
    editor.commitObject(object, changed, `object ${object.key}`);
  } else if (corner !== null) {
    const corners = wall.outline.corners.with(corner, moved(wall.outline.corners[corner]));
    editor.commit(edits.setCorners(drawing, wall.key, corners), `corner ${wall.key} ${corner}`);
  } else photo.pan(pixels.map((length) => -10 * length));
}

export function zoom(factor) {
  const { object, wall, corner, tool, photo } = editor;
  const point = tool ? editor.cursor : (object?.corners[0] ?? wall?.outline.corners[corner]);
  photo.zoom(factor, point && photo.toPane(point));
}
