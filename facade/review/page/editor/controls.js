// The actions as keys, as buttons, and as the hints at the foot of the page.

import { byId, fill, html, isTyping } from "../dom.js";
import { actions, applies, keyOf } from "./actions.js";
import { editor } from "./editor.js";

const TOOLBAR = [
  ["draw", "redraw", "split", "main"],
  ["add", "duplicate", "relabel", "remove"],
  ["undo", "redo", "revert"],
  ["help"],
];
const buttons = new Map();
const place = html("span", { class: "quiet" });

export function startControls() {
  fill(
    byId("toolbar"),
    TOOLBAR.map((group) => html("div", {}, group.map(button))),
  );
  fill(byId("paging"), button("previous"), place, button("next"));
  fill(byId("verdicts"), button("keepOnly"), button("confirm"), button("reject"));
  buttons.get(actions.confirm).className = "primary";
  const lines = Object.values(actions).map((action) =>
    html("div", {}, html("dt", {}, kbd(action)), html("dd", {}, action.about)),
  );
  fill(byId("keys").querySelector("dl"), lines);
  addEventListener("keydown", onKey);
}

export function showControls() {
  for (const [action, element] of buttons) {
    element.disabled = !applies(action);
    if (action.text instanceof Function) element.firstChild.data = `${action.text()} `;
  }
  place.textContent = `${editor.place + 1} of ${editor.queue.length}`;
  const [words, hints] = hintsNow();
  const keys = Object.entries(hints).map(([name, text]) =>
    html("span", {}, kbd(actions[name]), text),
  );
  fill(byId("hints"), html("b", {}, words), keys);
}

const kbd = (action) => html("kbd", {}, keyOf(action));

function button(name) {
  const action = actions[name];
  const onclick = (event) => {
    if (event.detail) editor.photo.root.focus(); // after a mouse's click, Enter is not for the button
    action.run(event);
  };
  buttons.set(
    action,
    html("button", { onclick, title: action.about }, `${action.text} `, kbd(action)),
  );
  return buttons.get(action);
}

function hintsNow() {
  const { tool, object, corner } = editor;
  if (tool)
    return [tool.hint, { nudge: "cursor", place: "place", finish: "finish", back: "cancel" }];
  if (object) {
    const hints = {
      nudge: "move, Alt resizes",
      nextObject: "next",
      duplicate: "copy to the pointer",
    };
    return [
      `A ${object.label}.`,
      { ...hints, relabel: "relabel", remove: "delete", back: "let go" },
    ];
  }
  if (corner !== null) {
    const hints = { nudge: "move, Shift further", nextCorner: "next", insert: "insert one" };
    return ["A corner.", { ...hints, remove: "delete", back: "let go" }];
  }
  const choices = {
    nextWall: "wall",
    nextCorner: "corner",
    nextObject: "opening",
    ...(editor.view && { turn: "look round" }),
  };
  const hints = {
    storeys: "storeys",
    type: "type",
    zoomIn: "zoom",
    fit: "fit",
    bare: "hide outlines",
  };
  return ["Drag a corner, a side or an opening.", { ...choices, ...hints, back: "overview" }];
}

function onKey(event) {
  const isForElement = ["Enter", " "].includes(event.key) && event.target.matches("a, button");
  const isBusy = editor.isTurning || editor.preview || byId("keys").open;
  if (isBusy || isTyping(event) || isForElement) return;
  const key = plainKey(event);
  const action = Object.values(actions).find((each) => each.keys.includes(key) && applies(each));
  if (!action) return;
  event.preventDefault();
  if (action.repeats || !event.repeat) action.run(event);
}

/** With Ctrl or Command, every key but undo's and redo's is the browser's. */
function plainKey({ key, ctrlKey, metaKey, shiftKey }) {
  const plain = key.length === 1 ? key.toLowerCase() : key;
  if ((ctrlKey || metaKey) && !["z", "y"].includes(plain)) return null;
  return plain === "z" && shiftKey ? "y" : plain;
}
