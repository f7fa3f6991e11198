// The folder under review: a card for each photo, and how far the work has come.

import * as api from "./api.js";
import { byId, plural } from "./dom.js";

export const folder = { path: "", cards: new Map(), downloads: {} };

export async function loadFolder() {
  const { folder: path, cards, downloads } = await api.overview();
  folder.path ||= path; // edits are for the folder that the page was opened on
  folder.downloads = downloads;
  folder.cards = new Map(cards.map((card) => [card.name, card]));
  showProgress();
}

export function updateCard(card) {
  folder.cards.set(card.name, card);
  showProgress();
}

export const reasons = (check) => check.split("; ").filter(Boolean);

export function flagsOf(card) {
  if (!card.walls.length) return card.isChecked || card.rejected ? [] : ["no wall was found"];
  return card.walls.flatMap((wall) => reasons(wall.check));
}

export function buildingNames() {
  const names = [...folder.cards.values()].flatMap((card) => card.walls.map((w) => w.building));
  return [...new Set(names)].filter(Boolean).sort();
}

function showProgress() {
  const count = { all: 0, checked: 0, flagged: 0 };
  for (const { walls, rejected } of folder.cards.values()) {
    count.all += walls.length + rejected;
    count.checked += walls.filter((wall) => wall.isChecked).length + rejected;
    count.flagged += walls.filter((wall) => wall.check).length;
  }
  Object.assign(byId("progress"), { max: count.all || 1, value: count.checked });
  byId("progress-words").textContent =
    `${count.checked} of ${plural(count.all, "wall")} checked, ${count.flagged} flagged`;
}
