// What a search has found: the answer, the new board's picture, every change, and the button to keep it.

import { byId, capitalized, element, pictureOf, saveText } from "./dom.js";
import { Job } from "./job.js";
import { ask, reason, upload } from "./server.js";

const MOST_UNFOLDED = 6; // a historical board loses dozens of notes on its source
const sheet = byId("design-result");
const outdated = element("p", { class: "caution" });
const pictureBox = element("div", { class: "picture-job" });
const pictureJob = new Job(pictureBox, () => draw(shown));
const frame = element("div", { class: "design-picture" });
let shown = null;

/** `result` may be null. `onKept` gets it and the id of the new draft, and `onAnother` starts another search. */
export function showResult(result, { onKept, onAnother }) {
  if (result === shown) return;
  shown = result;
  sheet.hidden = !result;
  pictureJob.cancel();
  frame.replaceChildren();
  if (!result) return sheet.replaceChildren();
  const parts = [
    element("h3", { id: "design-answer", tabindex: -1 }, result.answer),
    result.why ? element("p", {}, result.why) : null,
    outdated,
    element("ul", { class: "verdicts" }, result.wants.map(verdict)),
    element("small", {}, result.certainty),
    result.cautions.map((text) => element("p", { class: "caution" }, text)),
    result.changes.length ? newBoard(result, onKept, onAnother) : null,
  ];
  sheet.replaceChildren(...parts.flat().filter(Boolean));
  if (result.changes.length) draw(result);
}

/** Say why the result may no longer answer what is on the screen. An empty text says nothing. */
export function markOutdated(text) {
  [outdated.textContent, outdated.hidden] = [text, !text];
}

function verdict({ met, sentence, detail }) {
  const mark = element("b", { class: met ? "met" : "missed" }, met ? "Met" : "Missed");
  return element("li", {}, mark, element("div", {}, element("p", {}, sentence), element("small", {}, detail)));
}

function newBoard(result, onKept, onAnother) {
  const items = (sentences) => element("ul", {}, sentences.map((sentence) => element("li", {}, sentence)));
  const picture = element("div", {}, frame, pictureBox, element("small", {}, "The squares with a red edge are new or have changed."));
  const rules = [element("h4", {}, "Changes to the rules"), items(result.changes)];
  const summary = element("summary", {}, `Changes to the title, notes and other texts (${result.text_changes.length})`);
  const texts = element("details", { open: result.text_changes.length <= MOST_UNFOLDED && "" }, summary, items(result.text_changes));
  const changes = element("div", { class: "changes" }, rules, texts);
  const problem = element("p", { class: "problem", role: "alert", hidden: "" });
  async function keep({ target: button }) {
    button.disabled = true;
    try {
      const draft = await upload(result.name, result.text);
      await ask("PATCH", `drafts/${draft.id}`, { revision: draft.revision, players: result.players });
      onKept(result, draft.id);
    } catch (error) {
      const download = element("button", { onclick: () => saveText(result.name, result.text) }, "Download it instead");
      problem.replaceChildren(`The board is not kept. ${capitalized(reason(error))}`, download);
      problem.hidden = false;
    }
    button.disabled = false;
  }
  const buttons = [
    result.kept_as && element("a", { class: "button primary", href: `#${result.kept_as}` }, "Open the board that you kept"),
    element("button", { class: !result.kept_as && "primary", onclick: keep }, result.kept_as ? "Keep another copy" : "Keep this board"),
    element("button", { onclick: onAnother }, "Find a different one"),
  ];
  const note = element("small", {}, "Keeping adds it to your boards and opens it. The board that you began with stays as it is.");
  return [element("div", { class: "new-board" }, picture, changes), element("div", { class: "inline" }, buttons), note, problem];
}

function draw({ text, changed_squares: changed }) {
  function onEvent({ picture }) {
    frame.replaceChildren(pictureOf(picture));
    for (const square of changed) frame.querySelector(`[data-square="${square}"]`)?.classList.add("changed");
  }
  pictureJob.run("picture", { version: { text }, doing: "Drawing the board…", onEvent });
}
