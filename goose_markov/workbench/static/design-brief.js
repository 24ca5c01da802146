// The form of the Design tab. What it holds is kept with the draft as it was typed.

import { drawToKeep, keptKeys, offerToKeep, showKept, startKeeping } from "./design-keep.js";
import { Mistake, numberIn, numbersIn } from "./design-numbers.js";
import { offerToVary, showVaried, startVarying, typedVaried, valuesToTry } from "./design-vary.js";
import { needsTurnSeconds, showWants, spelledWants, startWants, typedWants, upgradedWant } from "./design-wants.js";
import { byId, element, pictureOf } from "./dom.js";
import { Job } from "./job.js";
import { work } from "./work.js";

/** Empty `players` stand for those of the board's figures. */
const TEXTS = { players: "", turn_seconds: "10", check_players: "", seconds: "60", seed: "1" };
const BOXES = ["vary_only", "allow_harsher"];
const MOST_SECONDS = 600;
const form = byId("brief");
const fields = form.elements;
const partsJob = new Job(byId("parts-job"));
let [typedPlayers, namedKey] = ["", null];
let mostPlayers;

export function startBrief(most) {
  mostPlayers = most;
  for (const start of [startWants, startKeeping, startVarying]) start(save);
  form.addEventListener("input", ({ target }) => {
    if (target === fields.players) typedPlayers = target.value;
    showState();
    work.type(form, { brief: typed() });
  });
  for (const id of ["keeping", "varying"]) byId(id).addEventListener("toggle", nameParts);
  work.on("opened", () => {
    forgetParts();
    show(upgraded(work.draft.brief));
  });
  work.on("settled", () => {
    if (!typedPlayers && document.activeElement !== fields.players) fields.players.value = work.draft.players;
    nameParts();
  });
}

/** The brief as the task `design` takes it, or null if the form has a mistake. With `tells`, that is then shown. */
export function order({ tells = false } = {}) {
  try {
    return checked();
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    if (tells) showMistake(error);
    return null;
  }
}

/** Another attempt number leads the search to another board. */
export function nextAttempt() {
  fields.seed.value = (Number.parseInt(fields.seed.value) || 0) + 1;
  save();
}

function save() {
  showState();
  work.change({ brief: typed() });
}

function typed() {
  const entries = [...Object.keys(TEXTS).map((name) => [name, fields[name].value]), ...BOXES.map((name) => [name, fields[name].checked])];
  return { ...Object.fromEntries(entries), players: typedPlayers, wants: typedWants(), keep: keptKeys(), vary: typedVaried() };
}

/** An earlier release stored the parts to keep as one text. */
function upgraded(brief) {
  if (typeof brief.keep !== "string") return brief;
  return { ...brief, wants: brief.wants.map(upgradedWant), keep: brief.keep.split(",").map((key) => key.trim()).filter(Boolean) };
}

function show(brief) {
  for (const [name, text] of Object.entries(TEXTS)) fields[name].value = brief[name] ?? text;
  for (const name of BOXES) fields[name].checked = Boolean(brief[name]);
  typedPlayers = fields.players.value;
  fields.players.value ||= work.draft.players;
  showWants(brief.wants ?? []);
  showKept(brief.keep ?? []);
  showVaried(brief.vary ?? []);
  showState();
}

function showState() {
  fields.turn_seconds.parentElement.hidden = !needsTurnSeconds();
  form.querySelector(".mistake")?.remove();
  for (const name of ["aria-invalid", "aria-errormessage"]) form.querySelector(`[${name}]`)?.removeAttribute(name);
}

function checked() {
  const isTable = (number) => Number.isInteger(number) && number >= 1 && number <= mostPlayers;
  const tables = (field) => numbersIn(field, `Give numbers of players from 1 to ${mostPlayers}, as in “2, 4” or “2 to 4”.`, { isFit: isTable });
  const seconds = (field, most) => numberIn(field, `Give a number of seconds above 0, up to ${most.toLocaleString("en")}.`, (number) => number > 0 && number <= most);
  const brief = {
    wants: spelledWants(),
    players: tables(fields.players),
    turn_seconds: needsTurnSeconds() ? seconds(fields.turn_seconds, 10_000_000) : null,
    keep: keptKeys(),
    vary: valuesToTry(),
    ...Object.fromEntries(BOXES.map((name) => [name, fields[name].checked])),
    seconds: seconds(fields.seconds, MOST_SECONDS),
    check_players: tables(fields.check_players),
    seed: numberIn(fields.seed, "Give a whole number, such as 1.", (number) => Number.isInteger(number) && number >= 0),
  };
  if (!brief.players.length) throw new Mistake(fields.players, "Give the number of players, such as 2.");
  if (brief.vary_only && !Object.keys(brief.vary).length) throw new Mistake(fields.vary_only, "Nothing is listed, so nothing could change.");
  return brief;
}

/** The words go below the field's row, so that they cover nothing. */
function showMistake({ field, message }) {
  showState();
  if (field.closest("details")) field.closest("details").open = true;
  const words = element("p", { id: "design-mistake", class: "problem mistake", role: "alert" }, message);
  const row = field.closest(".inline");
  if (row) row.append(words);
  else field.closest(".chips, .box").after(words);
  field.setAttribute("aria-invalid", true);
  field.setAttribute("aria-errormessage", words.id);
  field.focus();
}

function forgetParts() {
  partsJob.cancel();
  namedKey = null;
  offerToKeep(null);
  offerToVary(null);
  drawToKeep(null);
}

/** The parts are asked for only while they can be seen. */
export function nameParts() {
  const isInView = !byId("design").hidden && (byId("keeping").open || byId("varying").open);
  if (!isInView || !work.draft || (namedKey === work.boardKey && !partsJob.wasCutOff)) return;
  namedKey = work.boardKey;
  function onEvent({ parts }) {
    offerToKeep(parts.keep);
    offerToVary(parts.vary);
  }
  const then = () => partsJob.run("picture", { doing: "Drawing the board…", onEvent: ({ picture }) => drawToKeep(pictureOf(picture)) });
  partsJob.run("design_parts", { doing: "Reading the board…", onEvent, then });
}
