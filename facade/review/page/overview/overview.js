// All photos as cards, beside the buildings and the downloads.

import * as api from "../api.js";
import { byId, fill, html, isTyping, plural, say } from "../dom.js";
import { folder } from "../folder.js";
import { planOf } from "../plan.js";
import { buildingsTable } from "./buildings.js";
import { cardOf } from "./card.js";
import { chosenCards, fillChoices, form } from "./filters.js";

const BATCH = 36; // cards that are added as the last one comes into view
const list = byId("cards");
let chosen = [];

export const chosenNames = () => chosenCards().map((card) => card.name);

export async function showOverview() {
  byId("title").textContent = folder.path.split(/[\\/]/).pop();
  fillChoices();
  showCards();
  showMissing();
  fill(byId("downloads"), Object.entries(folder.downloads).map(downloadLink));
  const { buildings, plan } = await api.places();
  fill(byId("buildings"), buildingsTable(buildings, showBuilding));
  byId("plan").hidden = !plan;
  const openPhoto = (name) => (location.hash = api.editorLink(name));
  if (plan) fill(byId("plan"), byId("plan").firstChild, planOf(plan, showBuilding, openPhoto));
}

function showCards() {
  chosen = chosenCards();
  byId("count").value = plural(chosen.length, "photo");
  byId("start").disabled = !chosen.length;
  list.replaceChildren();
  addCards();
}

const nearTheEnd = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && addCards());

function addCards() {
  const shown = list.children.length;
  list.append(...chosen.slice(shown, shown + BATCH).map(cardOf));
  nearTheEnd.disconnect();
  if (shown + BATCH < chosen.length) nearTheEnd.observe(list.lastChild);
}

function showMissing() {
  const missing = [...folder.cards.values()].filter((card) => !card.hasPhoto).length;
  byId("moved").hidden = !missing;
  byId("moved").textContent =
    `${plural(missing, "photo")} cannot be found. If they have moved, ` +
    "start again with: facade review RESULTS --photos FOLDER";
}

function showBuilding(name) {
  form.building.value = name;
  form.building.value ||= ""; // one that has no wall is not among the choices
  showCards();
}

function downloadLink([name, about]) {
  const onclick = async () => {
    say(`Writing ${name}…`);
    const href = URL.createObjectURL(await api.download(name));
    html("a", { href, download: name }).click();
  };
  const button = html("button", { class: "link", onclick }, name);
  return html("li", {}, button, html("span", { class: "quiet" }, about));
}

function moveFocus(key) {
  const columns = getComputedStyle(list).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  const place = [...list.children].indexOf(document.activeElement.parentElement);
  list.children[place < 0 ? 0 : place + step]?.firstChild.focus();
}

form.oninput = showCards;
form.onsubmit = (event) => {
  event.preventDefault();
  location.hash = api.editorLink(chosen[0].name);
};

addEventListener("keydown", (event) => {
  if (byId("overview").hidden || isTyping(event) || event.altKey || event.metaKey) return;
  if (event.key === "/") form.text.focus();
  else if (event.key.startsWith("Arrow")) moveFocus(event.key);
  else if (event.key === "Enter" && !event.repeat && !event.target.matches("a, button"))
    byId("start").click();
  else return;
  event.preventDefault();
});
