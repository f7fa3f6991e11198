// What a person types of a wall. An empty field shows, in grey, the value that holds without it.

import { byId, fill, html, say } from "../dom.js";
import { buildingNames } from "../folder.js";
import { planOf } from "../plan.js";
import { editor } from "./editor.js";
import { setFact } from "./edits.js";

const form = byId("facts");
const typedOf = (wall, name) => (name === "storeys" ? wall.storeys : wall.given[name]);
let shownPlan;

export function showFacts() {
  const { wall, draft } = editor;
  const figures = draft.withoutOutline ?? editor.figuresOf(wall);
  for (const input of form.elements) {
    const value = figures?.[input.name] ?? "";
    input.disabled = !wall;
    input.placeholder = typeof value === "number" ? Number(value.toFixed(2)) : value;
    if (input !== document.activeElement) input.value = (wall && typedOf(wall, input.name)) ?? "";
  }
  if (draft.plan !== shownPlan) showPlan((shownPlan = draft.plan));
}

function showPlan(plan) {
  const choose = (name) => editor.wall && state("building", name);
  byId("nearby").hidden = !plan;
  fill(byId("nearby"), plan && planOf(plan, choose, () => {}));
}

const state = (name, value) => editor.commit(setFact(editor.drawing, editor.wall.key, name, value));

/** 12,5 is read as 12.5, and a unit may follow. */
const numberIn = (text) => (text ? Number(text.replace(",", ".").replace(/\s*[m°]$/, "")) : null);

form.onchange = ({ target: { name, value } }) => {
  const typed = name === "building" ? value.trim() : numberIn(value.trim());
  if (Number.isNaN(typed)) say(`“${value}” is not a number`);
  else state(name, typed);
};

form.addEventListener("focusout", () => setTimeout(() => editor.draft && showFacts()));

form.building.onfocus = () => {
  const nearby = editor.draft.plan?.footprints.map(({ name }) => name) ?? [];
  const names = new Set([...nearby, ...buildingNames()]);
  fill(
    byId("building-names"),
    [...names].map((value) => html("option", { value })),
  );
};

form.onkeydown = ({ key, target }) => {
  if (key === "Escape") target.value = typedOf(editor.wall, target.name) ?? "";
  if (key === "Enter" || key === "Escape") editor.photo.root.focus();
};
