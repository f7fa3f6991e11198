// The mouse on a stage. A press starts a gesture, which has a `drag` and an `end`.

import { editor } from "./editor.js";
import * as edits from "./edits.js";
import { minus } from "./plane.js";
import { placePoint } from "./tools.js";

const SLIP = 4; // pixels that a click may move without becoming a drag
const ZOOM_RATE = 1.002;

export function listenTo(stage) {
  const { root } = stage;
  let press = null;
  root.onpointerdown = (event) => {
    if (event.button === 2) return;
    document.activeElement.blur(); // what was typed is for the wall that was chosen
    const start = stage.pointer(event);
    const gesture = event.button ? panning(stage) : gestureAt(stage, event.target.dataset, start);
    press = { start, last: start, gesture, hasMoved: false };
    root.setPointerCapture(event.pointerId);
  };
  root.onpointermove = (event) => {
    const at = stage.pointer(event);
    editor.cursor = stage.toPhoto(at);
    if (press) press.hasMoved ||= Math.hypot(...minus(at, press.start)) > SLIP;
    if (press?.hasMoved) {
      press.gesture.drag?.(editor.cursor, minus(at, press.last));
      press.last = at;
    }
    if (press?.hasMoved || editor.tool) editor.render();
  };
  root.onlostpointercapture = () => {
    press?.gesture.end?.(press.hasMoved);
    press = null;
    editor.photo.root.focus();
  };
  root.onwheel = (event) => {
    event.preventDefault();
    const pinch = event.ctrlKey ? 5 : 1; // a touchpad reports one as a small turn, with Ctrl
    stage.zoom(ZOOM_RATE ** (-pinch * event.deltaY), stage.pointer(event));
  };
}

function gestureAt(stage, { corner, middle, side, resize, object, wall }, start) {
  const point = stage.toPhoto(start);
  const keyed = (shapes, key) => shapes.find((shape) => shape.key === Number(key));
  if (editor.tool) return usingTool(stage, point);
  if (corner) return movingCorner(Number(corner), editor.wall.outline.corners);
  if (middle) return addingCorner(Number(middle) + 1, point);
  if (side) return movingSide(Number(side), point);
  if (resize) return resizing(Number(resize));
  if (object) return movingObject(keyed(editor.drawing.objects, object), point);
  return panning(stage, () => editor.choose({ wall: keyed(editor.drawing.walls, wall) }));
}

const panning = (stage, click) => ({
  drag: (_, by) => stage.pan(by),
  end: (hasMoved) => hasMoved || click?.(),
});

function usingTool(stage, point) {
  if (!editor.tool.isDragged) return panning(stage, () => placePoint(stage, point));
  placePoint(stage, point);
  return { end: (hasMoved) => hasMoved && editor.tool && placePoint(stage, editor.cursor) };
}

function reshapingWall(cornersAt) {
  const { drawing, wall } = editor;
  return {
    drag: (point) => (editor.preview = edits.setCorners(drawing, wall.key, cornersAt(point))),
    end: () => editor.preview && editor.commit(editor.preview),
  };
}

function movingCorner(corner, corners) {
  editor.choose({ corner });
  return reshapingWall((point) => corners.with(corner, point));
}

function addingCorner(corner, point) {
  const corners = editor.wall.outline.corners.toSpliced(corner, 0, point);
  const gesture = movingCorner(corner, corners);
  gesture.drag(point);
  return gesture;
}

/** A level side goes up and down the wall, and an upright one along it. */
function movingSide(first, start) {
  const [{ corners }, plane] = [editor.wall.outline, editor.wallPlane()];
  const second = (first + 1) % corners.length;
  const ends = [corners[first], corners[second]];
  const [across, down] = minus(...ends.map(plane.fromPhoto)).map(Math.abs);
  editor.choose({});
  return reshapingWall((point) => {
    const [dx, dy] = minus(plane.fromPhoto(point), plane.fromPhoto(start));
    const moved = plane.shifted(ends, across > down ? [0, dy] : [dx, 0]);
    return corners.with(first, moved[0]).with(second, moved[1]);
  });
}

function reshapingObject(cornersAt) {
  const { drawing, object } = editor;
  const change = (point) => ({ corners: cornersAt(point), found: null });
  return {
    drag: (point) => (editor.preview = edits.changeObject(drawing, object.key, change(point))),
    end: () => editor.preview && editor.commitObject(object, editor.preview),
  };
}

function movingObject(object, start) {
  editor.chooseObject(object);
  const plane = editor.planeOf(object);
  const by = (point) => minus(plane.fromPhoto(point), plane.fromPhoto(start));
  return reshapingObject((point) => plane.shifted(object.corners, by(point)));
}

function resizing(handle) {
  const [{ corners }, plane] = [editor.object, editor.planeOf(editor.object)];
  const opposite = plane.rectangle(plane.box(corners))[(handle + 2) % 4];
  return reshapingObject((point) => plane.fitted(corners, plane.box([opposite, point])));
}
