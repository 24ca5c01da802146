// What each rule does.

import { byId } from "./dom.js";
import { startStudy } from "./study.js";

export function startImpact() {
  startStudy(byId("impact"), "impact", { doing: "Weighing the rules…" });
}
