// The Design tab's search. It goes on while another board is open, and what it has found is kept beside its draft.
//
// What is kept is the `version` of the board and the `brief` that were searched, with either the `result` or the best
// boards `so_far`. A search that is stopped, or lost in a reload, leaves the latter, and a second task makes a result of it.

import { nameParts, nextAttempt, order, startBrief } from "./design-brief.js";
import { markOutdated, showResult } from "./design-result.js";
import { byId } from "./dom.js";
import { Job } from "./job.js";
import { keep, recall } from "./kept.js";
import { notify } from "./notice.js";
import { isSame } from "./same.js";
import { reason } from "./server.js";
import { work } from "./work.js";

const form = byId("brief");
const searching = new Job(byId("design-jobs"), () => form.requestSubmit());
const finishing = new Job(byId("design-jobs"), () => offerBestSoFar());
/** The latest search of this page: its draft's `id` and `title`. */
let latest = null;
/** What is kept for the open draft, or null. */
let found = null;
let lastFinished = null;

export function startDesign(mostPlayers) {
  startBrief(mostPlayers);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  work.on("opened", recallFound);
  work.on("settled", show);
  byId("activities").addEventListener("shown", () => {
    nameParts();
    show();
  });
}

async function search() {
  const brief = order({ tells: true });
  if (!brief) return;
  await work.saved();
  const { id, version } = work.draft;
  const own = (latest = { id, title: byId("title").textContent });
  const onEvent = (event) => store(id, { version, brief, ...event });
  finishing.cancel();
  const running = searching.run("design", { options: { brief }, onEvent });
  show();
  searching.node.scrollIntoView({ block: "nearest" });
  await running;
  if (own !== latest) return;
  show();
  if (id === work.draft.id && found?.result && found.brief === brief) goToAnswer();
}

async function offerBestSoFar() {
  const { id } = work.draft;
  const { version, brief, so_far: soFar } = (lastFinished = found);
  function then() {
    if (!searching.node.querySelector(".problem")) searching.cancel();
    show();
    if (latest?.id === id) goToAnswer();
  }
  const onEvent = ({ result }) => store(id, { version, brief, result });
  await finishing.run("design", { version, options: { brief, so_far: soFar }, doing: "Checking the best board so far…", onEvent, then });
}

function store(id, value) {
  if (id === work.draft.id) found = value;
  keep(id, "design", value).catch((error) => value.result && notify(`The new board will be lost in a reload, unless you keep it: ${reason(error)}`));
}

async function recallFound() {
  const { id } = work.draft;
  finishing.cancel();
  found = null;
  show();
  const stored = await recall(id, "design").catch(() => null);
  if (id === work.draft.id) found ??= stored;
  show();
}

function show() {
  if (!work.draft) return;
  const isOwn = latest?.id === work.draft.id;
  const isSearching = isOwn && searching.isRunning;
  searching.node.hidden = !isOwn;
  byId("other-search").hidden = isOwn || !searching.isRunning;
  byId("other-search").textContent = latest && `A search is under way on “${latest.title}”. A new one stops it, and its best board so far waits for you there.`;
  if (byId("design").hidden) return;
  showResult(isSearching ? null : (found?.result ?? null), { onKept, onAnother });
  markOutdated(found ? whyOutdated(found) : "");
  const isCutShort = found?.so_far && !isSearching && !(isOwn && searching.wasCutOff);
  if (isCutShort && found !== lastFinished) offerBestSoFar();
}

function whyOutdated({ version, brief }) {
  if (!isSame(version, work.draft.version)) return "You have edited your board since this search, and those edits are not in what it found.";
  return isSame(brief, order()) ? "" : "You have changed the form since this search. Search again for an answer to what it now says.";
}

/** A user who has moved on to something else keeps the focus. */
function goToAnswer() {
  const answer = byId("design-answer");
  if (!answer || document.activeElement.matches("input, select, textarea")) return;
  answer.focus({ preventScroll: true });
  byId("design-result").scrollIntoView({ block: "start" });
}

function onKept(result, keptAs) {
  if (found?.result !== result) return; // the user has gone on to another board or search
  store(work.draft.id, { ...found, result: { ...result, kept_as: keptAs } });
  location.hash = keptAs;
}

function onAnother() {
  nextAttempt();
  form.requestSubmit();
}
