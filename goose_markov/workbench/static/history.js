// Undo and redo.

import { byId } from "./dom.js";
import { work } from "./work.js";

export function startHistory() {
  for (const step of ["undo", "redo"]) byId(step).addEventListener("click", () => work.change({ step }));

  window.addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    // The fields of a study are no part of the board, and keep the browser's own undo.
    if ((key !== "z" && key !== "y") || byId("bench").hidden || work.problem || event.target.closest(".sheet input")) return;
    event.preventDefault();
    work.change({ step: key === "y" || event.shiftKey ? "redo" : "undo" });
  });

  work.on("saving", () => {
    byId("undo").disabled = !work.draft.can_undo || Boolean(work.problem);
    byId("redo").disabled = !work.draft.can_redo || Boolean(work.problem);
  });
}
