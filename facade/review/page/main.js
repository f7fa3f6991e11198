// The address's hash chooses between the overview and one photo's editor.

import { byId, say } from "./dom.js";
import { restoreBackups } from "./editor/drafts.js";
import { editor } from "./editor/editor.js";
import { startEditing } from "./editor/setup.js";
import { loadFolder } from "./folder.js";
import { chosenNames, showOverview } from "./overview/overview.js";

async function route() {
  document.activeElement.blur(); // what was typed is for the photo that is being left
  const name = new URLSearchParams(location.hash.slice(1)).get("photo");
  if (name === null) {
    await editor.close();
    await loadFolder().catch((error) => say(error.message));
  }
  byId("overview").hidden = name !== null;
  byId("editor").hidden = byId("paging").hidden = name === null;
  await (name === null ? showOverview() : editor.open(name, chosenNames));
}

addEventListener("unhandledrejection", ({ reason }) => say(reason.message));
addEventListener("hashchange", route);
history.replaceState(null, "", `/${location.hash}`); // the cookie has taken the token's place
startEditing();
if (location.hash) await loadFolder();
await route();
await restoreBackups();
