// The ruleset as TOML.

import { byId } from "./dom.js";
import { showEditor } from "./reveal.js";
import { work } from "./work.js";

export function startText() {
  const area = byId("text");
  area.addEventListener("input", () => work.type(area, { text: area.value }));
  // The text is locked while an edit from a form is on its way, since typing in the old text would undo that edit.
  work.on("saving", () => (area.readOnly = work.unsaved.some((change) => change.edit || change.step)));
  work.on("settled", () => {
    const { selectionStart: caret, value } = area;
    if (value === work.draft.version.text) return;
    area.value = work.draft.version.text;
    area.setSelectionRange(caret, caret);
  });
}

/** Select a line, counted from 1. */
export function showLine(number) {
  const area = byId("text");
  const lines = area.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  showCaret(start);
  area.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
}

/** Put the caret where the text first differs from an earlier one. */
export function showDifference(earlier) {
  const { value } = byId("text");
  let same = 0;
  while (same < value.length && value[same] === earlier[same]) same++;
  showCaret(same);
}

function showCaret(position) {
  const area = byId("text");
  showEditor("toml");
  area.blur();
  area.setSelectionRange(position, position);
  area.focus(); // which scrolls to the caret
}
