// Every action once, for its key, its button and the list of keys.

import { byId } from "../dom.js";
import * as commands from "./commands.js";
import { editor } from "./editor.js";
import * as edits from "./edits.js";
import { openingTool, placePoint, splitTool, takeUp, wallTool } from "./tools.js";

const hasWall = () => !!editor.wall;
const hasObject = () => !!editor.object;
const hasTool = () => !!editor.tool;
const seesWall = () => hasWall() && editor.isInView(editor.wall);
const isMeasured = () => seesWall() && !!editor.measured(editor.wall);
const isRejected = () => editor.wall?.status === "rejected";
const canRemove = () =>
  hasObject() || (hasWall() && (editor.corner === null || editor.wall.outline.corners.length > 3));
const editWall = (edit, ...more) => editor.commit(edit(editor.drawing, editor.wall.key, ...more));
const chosen = () => (editor.object ? "opening" : editor.corner === null ? "wall" : "corner");

/**
 * `keys` are values of event.key, and `shown` is how the page writes them. `text` is for a button
 * and `about` for the list. `when` says whether it applies. Of two with one key, the first wins.
 */
export const actions = {
  place: {
    keys: [" "],
    shown: "Space",
    about: "Place a point at the cursor",
    when: hasTool,
    run: () => placePoint(editor.photo, editor.cursor),
  },
  finish: {
    keys: ["Enter"],
    about: "Finish drawing",
    when: hasTool,
    run: () => editor.tool.finish(),
  },
  confirm: {
    keys: ["Enter"],
    text: () => (isRejected() ? "Next" : editor.wall ? "Confirm" : "No wall here"),
    about: "Confirm the wall, and go on",
    when: () => !editor.draft.withoutOutline && !hasTool(),
    run: () => commands.confirm(false),
  },
  keepOnly: {
    keys: ["k"],
    text: "Confirm, and reject the others",
    about: "Confirm the wall, and reject the photo's other unchecked ones",
    when: () =>
      !isRejected() &&
      editor.drawing.walls.some((wall) => wall !== editor.wall && editor.needsCheck(wall)),
    run: () => commands.confirm(true),
  },
  reject: {
    keys: ["x"],
    text: () => (isRejected() ? "Restore" : "Reject"),
    about: "Reject the wall, or restore it",
    when: () => hasWall() || !!editor.draft.withoutOutline,
    run: commands.reject,
  },
  previous: {
    keys: ["p", "PageUp"],
    text: "Previous",
    about: "Previous photo",
    run: () => editor.turn(-1),
  },
  next: { keys: ["n", "PageDown"], text: "Next", about: "Next photo", run: () => editor.turn(1) },
  back: {
    keys: ["Escape"],
    shown: "Esc",
    about: "Let go, or back to the overview",
    run: commands.back,
  },
  nextWall: { keys: ["w"], about: "Choose the next wall", when: hasWall, run: commands.nextWall },
  nextCorner: {
    keys: ["c"],
    about: "Choose the next corner",
    when: seesWall,
    run: commands.nextCorner,
  },
  nextObject: {
    keys: ["o"],
    about: "Choose the next opening",
    when: () => editor.drawing.objects.some(editor.isInView),
    run: commands.nextObject,
  },
  nudge: {
    keys: ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
    shown: "Arrows",
    about: "Move what is chosen; further with Shift; resize with Alt",
    repeats: true,
    run: commands.nudge,
  },
  storeys: {
    keys: [..."123456789"],
    shown: "1–9",
    about: "Set the storeys",
    when: hasWall,
    run: ({ key }) => editWall(edits.setFact, "storeys", Number(key)),
  },
  type: {
    keys: ["t"],
    about: "Type storeys, a size, the building or the azimuth",
    when: hasWall,
    run: () => byId("facts").storeys.select(),
  },
  draw: { keys: ["d"], text: "Draw wall", about: "Draw a new wall", run: () => takeUp(wallTool()) },
  redraw: {
    keys: ["e"],
    text: "Redraw",
    about: "Draw this wall's outline anew",
    when: hasWall,
    run: () => takeUp(wallTool(editor.wall)),
  },
  split: {
    keys: ["s"],
    text: "Split",
    about: "Split the wall in two",
    when: isMeasured,
    run: () => takeUp(splitTool()),
  },
  main: {
    keys: ["m"],
    text: "Make main",
    about: "Make this the main wall",
    when: () => editor.figuresOf(editor.wall)?.wall > 1,
    run: () => editWall(edits.makeMain),
  },
  insert: {
    keys: ["i"],
    about: "Insert a corner after the chosen one",
    when: seesWall,
    run: commands.insertCorner,
  },
  add: {
    keys: ["a"],
    text: "Add opening",
    about: "Add openings",
    run: () => takeUp(openingTool()),
  },
  duplicate: {
    keys: ["v"],
    text: "Copy",
    about: "Copy the opening to the pointer",
    when: hasObject,
    run: commands.duplicate,
  },
  relabel: {
    keys: ["l"],
    text: "Relabel",
    about: "Relabel the opening: window, door, shop…",
    when: hasObject,
    run: commands.relabel,
  },
  remove: {
    keys: ["Delete", "Backspace"],
    shown: "Del",
    text: () => `Delete ${chosen()}`,
    about: "Delete the chosen opening or corner, or else the wall",
    when: canRemove,
    run: commands.remove,
  },
  undo: {
    keys: ["z"],
    text: "Undo",
    about: "Undo",
    when: () =>
      editor.draft.canUndo || !!editor.lastEdited?.canUndo || !!editor.tool?.points.length,
    run: commands.undo,
  },
  redo: {
    keys: ["y"],
    text: "Redo",
    about: "Redo",
    when: () => editor.draft.canRedo,
    run: commands.redo,
  },
  revert: {
    keys: ["b"],
    text: "Back to model",
    about: "Go back to what the model found in this photo",
    when: () => !editor.draft.state.isOriginal,
    run: () => editor.draft.revert(),
  },
  turn: {
    keys: [",", "."],
    shown: ", .",
    about: "In a panorama, look to the left or the right",
    when: () => !!editor.view && !hasTool(),
    run({ key }) {
      editor.choose({});
      editor.draft.look({ turn: key === "," ? -1 : 1 });
    },
  },
  zoomIn: { keys: ["+", "="], about: "Zoom in", repeats: true, run: () => commands.zoom(1.4) },
  zoomOut: { keys: ["-"], about: "Zoom out", repeats: true, run: () => commands.zoom(1 / 1.4) },
  fit: {
    keys: ["0"],
    about: "Show the whole photo",
    run: () => [editor.photo, editor.frontal].forEach((stage) => stage.fit()),
  },
  bare: {
    keys: ["h"],
    about: "Hide or show the outlines",
    run: () => byId("editor").classList.toggle("bare"),
  },
  help: { keys: ["?"], text: "All keys", about: "This list", run: () => byId("keys").showModal() },
};

export const applies = (action) => action.when?.() ?? true;

export const keyOf = ({ shown, keys: [key] }) => shown ?? key[0].toUpperCase() + key.slice(1);
