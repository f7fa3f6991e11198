// Every photo that has been opened. What the server does not have yet is kept in the browser too.

import * as api from "../api.js";
import { folder } from "../folder.js";
import { Draft, stateOf } from "./draft.js";
import { showSaving } from "./saving.js";

const KEPT = 30; // saved drafts, with their histories
const opening = new Map();
const unsaved = new Set();

export const changes = new EventTarget();

export function draftOf(name) {
  const draft = opening.get(name) ?? api.open(name).then((photo) => new Draft(photo, noteChange));
  draft.catch(() => opening.delete(name));
  opening.delete(name);
  opening.set(name, draft);
  for (const old of [...opening.keys()].slice(0, -KEPT)) {
    if (![...unsaved].some((each) => each.name === old)) opening.delete(old);
  }
  return draft;
}

export const allSettled = () => Promise.all([...unsaved].map((draft) => draft.settled));

function noteChange(draft) {
  if (draft.isSaved) unsaved.delete(draft);
  else unsaved.add(draft);
  backUp(draft);
  showSaving([...unsaved]);
  changes.dispatchEvent(new Event("change"));
}

const backupKey = (name) => `${folder.path}\n${name}`;

function backUp({ name, revision, state, isSaved }) {
  try {
    if (isSaved) localStorage.removeItem(backupKey(name));
    else localStorage.setItem(backupKey(name), JSON.stringify({ name, revision, state }));
  } catch {
    // With no room for it, the page still says "not saved" and asks before it closes.
  }
}

export async function restoreBackups() {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(backupKey("")))) {
    const { name, revision, state } = JSON.parse(localStorage.getItem(key));
    if (!folder.cards.has(name)) continue;
    const draft = await draftOf(name);
    draft.revision = revision;
    draft.enter(stateOf(state));
  }
}

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
