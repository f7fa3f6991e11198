// Tools that take points of the photo, from clicks or from the keyboard's cursor.

import * as api from "../api.js";
import { say } from "../dom.js";
import { editor } from "./editor.js";
import * as edits from "./edits.js";

export function takeUp(tool) {
  editor.tool = tool;
  editor.choose({});
}

/** A new wall, or a new outline for `replaced`. */
export function wallTool(replaced) {
  const points = [];
  return {
    points,
    hint: "Click each corner of the wall, and then the first again.",
    sketch: (cursor) => [...points, cursor],
    place(point, isNear) {
      if (points.length > 2 && (isNear(points[0]) || isNear(points.at(-1)))) this.finish();
      else points.push(point);
    },
    finish() {
      if (points.length < 3) return say("A wall needs three corners or more");
      const { drawing, view } = editor;
      const wall = replaced ?? edits.newWall(points, view);
      editor.tool = null;
      editor.commit(
        replaced ? edits.setCorners(drawing, wall.key, points, view) : edits.addWall(drawing, wall),
      );
      editor.choose({ wall });
    },
  };
}

/** It stays in hand, since missed windows seldom come alone. */
export function openingTool() {
  const points = [];
  const sketch = (cursor) => {
    const plane = editor.wallPlane();
    return points.length ? plane.rectangle(plane.box([points[0], cursor])) : [];
  };
  return {
    points,
    hint: "Drag over each opening, or click two opposite corners.",
    isDragged: true,
    sketch,
    place(point, isNear) {
      if (!points.length) return points.push(point);
      if (isNear(points[0])) return;
      const object = edits.keyed({ label: "window", corners: sketch(point), view: editor.view });
      points.pop();
      editor.commitObject(object, edits.addObject(editor.drawing, object));
      editor.choose({ object });
    },
    finish: () => takeUp(null),
  };
}

export function splitTool() {
  const { wall } = editor;
  const { toFrontal, span } = editor.measured(wall);
  const plane = editor.wallPlane();
  return {
    points: [],
    hint: "Click where one wall ends and the next begins.",
    sketch: (cursor) => [0, span[1]].map((y) => plane.toPhoto([plane.fromPhoto(cursor)[0], y])),
    async place(at) {
      const halves = await api.split({ outline: wall.outline.corners, to_frontal: toFrontal, at });
      if (editor.tool !== this) return;
      editor.tool = null;
      editor.commit(edits.splitWall(editor.drawing, wall.key, halves, wall.view));
    },
    finish: () => takeUp(null),
  };
}

const NEAR = 9; // pixels

export function placePoint(stage, point) {
  const [x, y] = stage.toPane(point);
  const isNear = (other) => {
    const [u, v] = stage.toPane(other);
    return Math.hypot(x - u, y - v) < NEAR;
  };
  editor.tool.place(point, isNear);
  editor.render();
}
