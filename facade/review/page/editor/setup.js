// Joins the editor's parts, and draws them all after any change.

import * as api from "../api.js";
import { byId } from "../dom.js";
import { showControls, startControls } from "./controls.js";
import { changes } from "./drafts.js";
import { editor } from "./editor.js";
import { showFacts } from "./facts.js";
import { showPanel } from "./panel.js";
import { FLAT } from "./plane.js";
import { listenTo } from "./pointer.js";
import { drawOn } from "./shapes.js";

export { restoreBackups } from "./drafts.js";
export { editor };

editor.render = render;
changes.addEventListener("change", render);
for (const stage of [editor.photo, editor.frontal]) {
  stage.onMove = () => editor.draft && drawStages();
  listenTo(stage);
}
startControls();

function render() {
  if (!editor.draft) return;
  byId("title").textContent = editor.draft.name;
  byId("editor").classList.toggle("drawing", !!editor.tool);
  drawStages();
  showPanel();
  showFacts();
  showControls();
}

function drawStages() {
  const { photo, frontal, drawing, wall, view } = editor;
  const { problem } = editor.draft.photo;
  const size = view?.size.toReversed() ?? editor.draft.photo.size;
  const objects = drawing.objects.filter(editor.isInView);
  const [screen, full] = ["screen", "full"].map((scale) =>
    api.picture(editor.draft.photo, scale, view),
  );
  const picture = problem ? null : { size, screen, full };
  photo.show(picture, FLAT, size, problem);
  drawOn(photo, editor, drawing.walls.filter(editor.isInView), objects);

  const measured = editor.measured(wall);
  if (measured && editor.isInView(wall)) {
    const own = objects.filter((object) => editor.holderOf(object) === wall.key);
    frontal.show(picture, editor.wallPlane(), measured.span, "");
    drawOn(frontal, editor, [wall], own);
  } else {
    frontal.show(null, FLAT, size, "A measured wall is seen square on here.");
    frontal.draw([], []);
  }
}
