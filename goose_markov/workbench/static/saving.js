// Whether all is saved, and what can be done while it is not.

import { byId, capitalized, confirmedButton, saveText } from "./dom.js";
import { work } from "./work.js";

const FORMS_WAIT = "Changes in the forms are not in the download, and will be made when it answers.";

export function startSaving() {
  const box = byId("unsaved");
  const giveUp = confirmedButton("Give up the changes", "Give them up for good", () => work.giveUp());
  box.append(giveUp);
  byId("download-unsaved").addEventListener("click", () => saveText(work.draft.name, work.latestText));
  byId("restore").addEventListener("click", () => work.change({ restore: true }));

  window.addEventListener("beforeunload", (event) => {
    if (work.wouldLoseWork()) event.preventDefault();
  });
  window.addEventListener("pagehide", () => work.leave());

  work.on("saving", () => {
    const { problem } = work;
    byId("saved").classList.toggle("offline", Boolean(problem));
    byId("saved").textContent = problem ? "Not saved" : work.unsaved.length ? "Saving…" : "Saved";
    box.hidden = !problem;
    if (!problem) return;
    const forms = problem.isOffline && work.unsaved.some((change) => change.edit) ? ` ${FORMS_WAIT}` : "";
    const words = `${capitalized(problem.text)} Your changes stay on this page until they are saved.${forms}`;
    if (box.firstElementChild.textContent !== words) box.firstElementChild.textContent = words; // read out only once
    byId("restore").hidden = !problem.isGone;
    giveUp.hidden = Boolean(problem.isOffline);
  });
}
