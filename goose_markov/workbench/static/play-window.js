// A board's game in a window of its own. The address has # and the draft's id, and the game is that of the Play tab.

import { byId } from "./dom.js";
import { notify } from "./notice.js";
import { GameHost } from "./play-host.js";
import { ask, onNewToken, reason } from "./server.js";
import { work } from "./work.js";

new GameHost(byId("play"), { showsTitle: true, catchUp: openDraft });
byId("back").href = `./${location.hash}`;
byId("back").addEventListener("click", () => sessionStorage.setItem("activities", "play"));
window.addEventListener("hashchange", () => location.reload());
onNewToken(openDraft);
await openDraft();

/** The board may have been edited in the workbench since it was last read. */
async function openDraft() {
  try {
    work.open(await ask("GET", `drafts/${encodeURIComponent(location.hash.slice(1))}`));
  } catch (error) {
    notify(reason(error));
  }
}
