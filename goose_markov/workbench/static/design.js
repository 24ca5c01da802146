// The brief for `design`, which is kept with the draft, and the board that it finds.

import { byId, capitalized, element, saveText } from "./dom.js";
import { startStudy } from "./study.js";
import { work } from "./work.js";

const RELATIONS = { between: "from … to …", "<=": "at most", ">=": "at least", "=": "exactly" };
const NEW_WANT = { measure: "turns", relation: "between", low: "", high: "" };
const NEW_BRIEF = { wants: [NEW_WANT], keep: "", seconds: 60, seed: 1 };

export function startDesign(measures) {
  const form = byId("design").querySelector("form");
  const wants = byId("wants");
  const save = () => work.change({ brief: read() });

  function read() {
    const { keep, seconds, seed } = form.elements;
    const entries = (row) => Object.fromEntries([...row.elements].filter(({ name }) => name).map(({ name, value }) => [name, value]));
    return { wants: [...wants.children].map(entries), keep: keep.value, seconds: seconds.value, seed: seed.value };
  }

  function order() {
    const { wants, keep, seconds, seed } = read();
    const kept = keep.split(",").map((key) => key.trim()).filter(Boolean);
    return { options: { brief: { wants: wants.map(spelt), keep: kept, seconds: Number(seconds), seed: Number(seed) } } };
  }

  work.on("opened", () => {
    const brief = { ...NEW_BRIEF, ...work.draft.brief };
    wants.replaceChildren(...brief.wants.map((want) => wantRow(want, measures, save)));
    for (const name of ["keep", "seconds", "seed"]) form.elements[name].value = brief[name];
  });
  form.addEventListener("input", () => work.type(form, { brief: read() }));
  byId("add-want").addEventListener("click", () => {
    wants.append(wantRow(NEW_WANT, measures, save));
    wants.lastElementChild.elements.measure.focus();
    save();
  });
  startStudy(byId("design"), "design", { doing: "Searching…", order, show: newBoard });
}

function spelt({ measure, relation, low, high }) {
  return relation === "between" ? `${measure}=${low}..${high}` : `${measure}${relation}${low}`;
}

function wantRow(want, measures, onRemove) {
  const select = (name, labels) => element("select", { name }, Object.entries(labels).map(([value, label]) => new Option(label, value)));
  const number = (name) => element("input", { name, required: "", autocomplete: "off" }); // a field of type number would drop a % sign
  const field = (label, control, kind = "field") => element("label", { class: kind }, element("span", {}, label), control);
  const upper = field("To", number("high"));
  function remove() {
    row.remove();
    byId("add-want").focus();
    onRemove();
  }
  const row = element(
    "fieldset",
    { class: "inline", "aria-label": "A want" },
    field("Measure", select("measure", measures), "field wide"),
    field("Should be", select("relation", RELATIONS)),
    field("Value", number("low")),
    upper,
    element("button", { type: "button", class: "quiet", onclick: remove }, "Remove"),
  );
  const showUpper = () => (upper.hidden = row.elements.high.disabled = row.elements.relation.value !== "between");
  for (const [name, value] of Object.entries(want)) row.elements[name].value = value;
  row.elements.relation.addEventListener("input", showUpper);
  showUpper();
  return row;
}

function newBoard({ new_board: { id, name, text, problem } }) {
  if (problem) {
    const download = element("button", { onclick: () => saveText(name, text) }, `Download ${name}`);
    return element("p", { class: "problem" }, `The new board is not saved. ${capitalized(problem)}`, download);
  }
  return element("p", {}, element("a", { class: "button primary", href: `#${id}` }, `Open ${name}`));
}
