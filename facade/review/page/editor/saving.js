// Saying whether the work is saved, and what to do where it is not.

import * as api from "../api.js";
import { byId, fill, html } from "../dom.js";

const POLL_MS = 1500;
let polling;

export function showSaving(unsaved) {
  const troubled = unsaved.filter((draft) => draft.trouble);
  fill(byId("troubles"), troubled.map(troubleLine));
  clearTimeout(polling);
  if (troubled.length) show("✕ Not saved", "bad");
  else if (unsaved.length) show("Saving…", "quiet");
  else followFiles({ areBehind: true });
}

function followFiles({ areBehind, problem }) {
  if (problem) show(`✓ Saved, but the tables are not: ${problem}`, "bad");
  else show(areBehind ? "✓ Saved, tables follow" : "✓ Saved", "good");
  if (!areBehind) return;
  const poll = setTimeout(async () => {
    const stopped = { areBehind, problem: "facade review is not running" };
    const files = await api.files().catch(() => stopped);
    if (poll === polling && byId("saving").className !== "quiet") followFiles(files);
  }, POLL_MS);
  polling = poll;
}

const show = (textContent, className) => Object.assign(byId("saving"), { textContent, className });

function troubleLine(draft) {
  const link = html("a", { href: api.editorLink(draft.name) }, draft.name);
  const choice = (text, keepsMine) =>
    html("button", { onclick: () => draft.resolve(keepsMine) }, text);
  const remedy =
    draft.trouble.status === api.CONFLICT
      ? [choice("Keep this tab's", true), choice("Take the other", false)]
      : html("span", {}, "Your work stays in this browser, which keeps trying.");
  return html("p", {}, link, ` is not saved: ${draft.trouble.message}. `, remedy);
}
