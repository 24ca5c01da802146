// The New board form. The server judges what is typed, and makes the board's text of it.

import { byId, capitalized, element } from "./dom.js";
import { notify } from "./notice.js";
import { events, reason, upload } from "./server.js";
import { thumbnail } from "./thumbnail.js";

const TYPING_PAUSE_MS = 400;
const STORED = "new board";
const CHECKED_FIELDS = ["length", "dice", "sides", "jumps"];
const HINTS = {
  used: "A jump in each row: the square where it begins, and the one where it ends. Columns from a spreadsheet work too.",
  unused: "This list is not used, unless you start from “Your own list”.",
};
/** What a starting point puts in the fields that the user has left alone. A list does not tell how long its board is. */
const USUAL = {
  plain: { title: "My board", length: "40", dice: "1", sides: "6" },
  goose: { title: "My goose board", length: "63", dice: "2", sides: "6" },
  snakes: { title: "My snakes and ladders", length: "100", dice: "1", sides: "6" },
  list: { title: "My board", length: "", dice: "1", sides: "6" },
};

const form = byId("new-form");
const fields = form.elements;
let typedIn = new Set();
let controller = null;
let timer = null;
let isMaking = false;

/** `open` is called with a promise of the new board's draft. */
export function startNewBoard(open) {
  byId("new-board").addEventListener("click", () => {
    show(true);
    form.scrollIntoView();
    fields.title.focus();
  });
  byId("new-close").addEventListener("click", () => {
    show(false);
    byId("new-board").focus();
  });
  form.addEventListener("input", ({ target }) => {
    typedIn.add(target.name);
    if (target === fields.jumps && target.value.trim()) fields.start_from.value = "list";
    changed();
    clearTimeout(timer);
    timer = setTimeout(check, target.type === "radio" ? 0 : TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isMaking) return;
    isMaking = true;
    byId("new-status").textContent = "Making the board…";
    await make(open);
    byId("new-status").textContent = "";
    isMaking = false;
  });
  restore();
}

/** Open the form with a list that was given in place of a board. */
export function offerJumps(text, fileName) {
  fields.jumps.value = text;
  fields.start_from.value = "list";
  byId("new-from-file").textContent = `${fileName} is a list of jumps. To make a new board of it, say how long the board is.`;
  byId("new-from-file").hidden = false;
  show(true);
  form.scrollIntoView();
  fields.namedItem("length").focus();
}

function show(isShown) {
  form.hidden = !isShown;
  byId("new-board").setAttribute("aria-expanded", isShown);
  changed();
  if (isShown) check();
}

function changed() {
  const start = fields.start_from.value;
  fields.title.placeholder = USUAL[start].title;
  for (const name of ["length", "dice", "sides"]) {
    if (!typedIn.has(name)) fields.namedItem(name).value = USUAL[start][name];
  }
  byId("new-dice-word").textContent = fields.dice.value.trim() === "1" ? "die" : "dice";
  byId("new-jumps-hint").textContent = start !== "list" && fields.jumps.value.trim() ? HINTS.unused : HINTS.used;
  sessionStorage.setItem(STORED, JSON.stringify({ values: values(), typedIn: [...typedIn], isShown: !form.hidden }));
}

function values() {
  return Object.fromEntries(new FormData(form));
}

function restore() {
  const stored = JSON.parse(sessionStorage.getItem(STORED));
  for (const [name, value] of Object.entries(stored?.values ?? {})) fields.namedItem(name).value = value;
  typedIn = new Set(stored?.typedIn);
  show(Boolean(stored?.isShown));
}

function title() {
  return fields.title.value.trim() || fields.title.placeholder;
}

async function make(open) {
  const board = await check();
  if (!board) {
    const faulty = form.querySelector("[aria-invalid=true]");
    faulty?.focus();
    return faulty?.parentElement.scrollIntoView({ block: "center" }); // with its fault, and clear of the bar at the top
  }
  if (!(await open(upload(title(), board.text)))) return;
  notify(board.cautions.map(capitalized).join(" ")); // a quick user has had no time to read them in the form
  form.reset();
  typedIn.clear();
  byId("new-from-file").hidden = true;
  showOutcome({});
  show(false);
}

/** Show what the form would make as it stands. Returns that board, unless it has a fault or has been changed since. */
async function check() {
  clearTimeout(timer);
  controller?.abort();
  const { signal } = (controller = new AbortController());
  const order = { ...values(), title: title(), has_chosen_dice: typedIn.has("dice") || typedIn.has("sides") };
  const answer = {};
  try {
    for await (const event of events("new", order, signal)) Object.assign(answer, event);
  } catch (error) {
    if (!signal.aborted) notify(reason(error));
    return null;
  }
  for (const radio of fields.start_from) radio.nextElementSibling.replaceChildren(thumbnail(answer.pictures[radio.value]));
  showOutcome(answer);
  return answer.text ? answer : null;
}

function showOutcome({ faults = {}, cautions, assumed = [] }) {
  for (const name of CHECKED_FIELDS) {
    fields.namedItem(name).setAttribute("aria-invalid", name in faults);
    byId(`new-${name}-fault`).replaceChildren(...paragraphs(faults[name]));
  }
  byId("new-cautions").replaceChildren(...paragraphs(cautions, "caution"));
  byId("new-assumed").hidden = !assumed.length;
  byId("new-assumed").querySelector("ul").replaceChildren(...assumed.map((text) => element("li", {}, text)));
}

function paragraphs(texts = [], kind = null) {
  return texts.map((text) => element("p", { class: kind }, capitalized(text)));
}
