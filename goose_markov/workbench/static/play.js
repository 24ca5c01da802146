// Playing the open board.

import { byId } from "./dom.js";
import { startStudy } from "./study.js";

export function startPlay() {
  startStudy(byId("play"), "game", { doing: "Setting up…" });
}
