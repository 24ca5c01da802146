// Undo and redo. They act only while the editor is shown, and bring what they have changed into view.

import { byId } from "./dom.js";
import { reveal, showEditor, squareOf } from "./reveal.js";
import { isSame } from "./same.js";
import { showDifference } from "./text.js";
import { view } from "./view.js";
import { work } from "./work.js";

/** These are no part of the board, and keep the browser's own undo. */
const OTHER_FIELDS = "#exchange input, #figures input";

export function startHistory() {
  let before = null;

  function take(step) {
    before ??= { ...work.draft.version, entries: view.form?.written.entries ?? {} };
    work.change({ step });
  }

  for (const step of ["undo", "redo"]) byId(step).addEventListener("click", () => take(step));
  window.addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    if ((key !== "z" && key !== "y") || !byId("edit").checkVisibility() || work.problem || event.target.matches(OTHER_FIELDS)) return;
    event.preventDefault();
    take(key === "y" || event.shiftKey ? "redo" : "undo");
  });

  work.on("saving", () => {
    byId("undo").disabled = !work.draft.can_undo || Boolean(work.problem);
    byId("redo").disabled = !work.draft.can_redo || Boolean(work.problem);
  });
  work.on("opened", () => (before = null));
  view.on("described", () => {
    if (before && byId("edit").checkVisibility()) showChange(before);
    before = null;
  });
}

function showChange(before) {
  const { text, readings } = work.draft.version;
  if (text === before.text) {
    if (!isSame(readings, before.readings)) showEditor("readings");
    return;
  }
  const entries = view.form?.written.entries ?? {};
  const changed = Object.keys({ ...before.entries, ...entries }).filter((name) => !isSame(entries[name], before.entries[name]));
  if (!byId("toml").hidden || !view.form) return showDifference(before.text);
  const isShown = (name) => (byId("square").hidden ? squareOf(name) === null : squareOf(name) === view.square);
  if (changed.length) reveal(changed.find(isShown) ?? changed[0]);
}
