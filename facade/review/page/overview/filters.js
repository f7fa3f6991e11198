// Which photos are shown, and in which order.

import { byId, fill, html, sentence } from "../dom.js";
import { buildingNames, flagsOf, folder } from "../folder.js";

export const form = byId("filters");
const ANY_FLAG = "*";

/** Reasons that differ only in their numbers are of one kind. */
const kindOf = (reason) => reason.replace(/\d+(\.\d+)?/g, "…");

const plain = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase();

export function fillChoices() {
  const kinds = new Set([...folder.cards.values()].flatMap(flagsOf).map(kindOf));
  const flags = [...kinds].sort().map((kind) => [kind, sentence(kind)]);
  offer(form.flag, [[ANY_FLAG, "Any flag"], ...flags]);
  offer(
    form.building,
    buildingNames().map((name) => [name, name]),
  );
}

function offer(select, choices) {
  const chosen = select.value;
  const options = [["", "All"], ...choices].map(([value, text]) => html("option", { value }, text));
  fill(select, options).value = choices.some(([value]) => value === chosen) ? chosen : "";
}

/** Flagged ones first, the main walls before the others, and checked ones last. */
export function chosenCards() {
  const [text, building, flag] = [
    plain(form.text.value.trim()),
    form.building.value,
    form.flag.value,
  ];
  const isChosen = (card) =>
    (!text || plain(card.name).includes(text)) &&
    (!building || card.walls.some((wall) => wall.building === building)) &&
    (!flag || flagsOf(card).some((reason) => [ANY_FLAG, kindOf(reason)].includes(flag))) &&
    !(form.unchecked.checked && card.isChecked);
  const byRank = Object.groupBy([...folder.cards.values()].filter(isChosen), rank);
  return Object.values(byRank).flat();
}

function rank(card) {
  if (card.isChecked) return 3;
  if (card.walls[0]?.check) return 0;
  return flagsOf(card).length ? 1 : 2;
}
