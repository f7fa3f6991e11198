// The address's hash chooses between the overview and one photo's editor.

import { byId, say } from "./dom.js";
import { loadFolder } from "./folder.js";
import { chosenNames, showOverview } from "./overview/overview.js";

const photoName = () => new URLSearchParams(location.hash.slice(1)).get("photo");

function showPart(isEditor) {
  byId("overview").hidden = isEditor;
  byId("editor").hidden = byId("paging").hidden = !isEditor;
}

async function route() {
  document.activeElement.blur(); // what was typed is for the photo that is being left
  if (photoName() === null) {
    await editor.close();
    await loadFolder().catch((error) => say(error.message));
  }
  const name = photoName();
  showPart(name !== null);
  await (name === null ? showOverview() : editor.open(name, chosenNames));
}

addEventListener("unhandledrejection", ({ reason }) => say(reason.message));
history.replaceState(null, "", `/${location.hash}`); // the cookie has taken the token's place

// The overview does not wait for the editor's modules.
await loadFolder();
if (photoName() === null) {
  showPart(false);
  showOverview();
}
const { editor, restoreBackups } = await import("./editor/setup.js");
await restoreBackups();
addEventListener("hashchange", route);
if (photoName() !== null) await route();
