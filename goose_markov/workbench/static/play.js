// The Play tab.

import { byId } from "./dom.js";
import { GameHost } from "./play-host.js";
import { work } from "./work.js";

export function startPlay() {
  const host = new GameHost(byId("play"), { showsTitle: false });
  byId("activities").addEventListener("shown", () => host.update());
  work.on("settled", () => (byId("own-window").href = `play-window.html#${work.draft.id}`));
}
