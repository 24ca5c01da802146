// The wants of a brief: a row of the form for each, and buttons for the common ones.

import { Mistake, numberIn, tidy } from "./design-numbers.js";
import { byId, capitalized, element } from "./dom.js";

const BLANK = { measure: "minutes", level: "95", relation: "between", low: "", high: "" };
const aboutMinutes = (minutes) => ({ measure: "minutes", relation: "between", low: String(minutes - minutes / 10), high: String(minutes + minutes / 10) });
const COMMON = {
  "No jams": { measure: "deadlock", relation: "=", low: "0" },
  "Fair seats": { measure: "seat_gap", relation: "<=", low: "2" },
  "About 5 minutes": aboutMinutes(5),
  "About 10 minutes": aboutMinutes(10),
  "About 20 minutes": aboutMinutes(20),
};
const list = byId("wants");
const template = byId("want").content.firstElementChild;
const unitOf = (measure) => [...template.querySelector("select").options].find(({ value }) => value === measure)?.dataset.unit;
let changed;

/** `onChange` is called when a want comes or goes. */
export function startWants(onChange) {
  changed = () => {
    markCommon();
    onChange();
  };
  for (const [words, want] of Object.entries(COMMON)) {
    byId("common-wants").append(element("button", { type: "button", onclick: () => toggle(want) }, words));
  }
  byId("add-want").addEventListener("click", () => {
    list.append(rowOf({ measure: needsTurnSeconds() ? "setback" : "minutes", relation: needsTurnSeconds() ? "<=" : "between" }));
    list.lastElementChild.elements.measure.focus();
    changed();
  });
  list.addEventListener("input", markCommon);
}

export function showWants(wants) {
  list.replaceChildren(...wants.map(rowOf));
  markCommon();
}

export function typedWants() {
  return [...list.children].map(typed);
}

export function needsTurnSeconds() {
  return typedWants().some(({ measure }) => measure.startsWith("minutes"));
}

/** The wants as the library reads them. Throws a Mistake. */
export function spelledWants() {
  if (!list.children.length) throw new Mistake(byId("common-wants").firstElementChild, "Choose at least one want.");
  return [...list.children].map(spelled);
}

/** A want from the form of an earlier release, which had two fixed quantiles and took a share as 0.05 or 5%. */
export function upgradedWant({ measure = "turns", low = "", high = "", ...rest }) {
  const [, quantile, level] = measure.match(/^(\w+_p)(\d+)$/) ?? [];
  function inItsUnit(text) {
    if (unitOf(measure) !== "%" || !text.trim()) return text;
    return Number.isNaN(Number(text)) ? text.replace(/\s*%\s*$/, "") : String(tidy(100 * text));
  }
  return { ...rest, ...(quantile ? { measure: quantile, level } : { measure }), low: inItsUnit(low), high: inItsUnit(high) };
}

function typed(row) {
  return Object.fromEntries(Object.keys(BLANK).map((name) => [name, row.elements[name].value]));
}

function spelled({ elements: { measure, level, relation, low, high } }) {
  const sign = unitOf(measure.value) === "%" ? "%" : "";
  const what = `“${measure.selectedOptions[0].text}”`;
  const remedy = sign ? `Give ${what} as a percentage from 0 to 100.` : `Give a number for ${what}, as in 8 or 7.5.`;
  const limit = (field) => numberIn(field, remedy, (number) => !sign || (number >= 0 && number <= 100), sign);
  const isLevel = (number) => number >= 1 && number <= 99.99 && Number.isInteger(tidy(100 * number));
  const name = measure.value + (level.disabled ? "" : numberIn(level, "Give a share of games from 1 to 99.99%.", isLevel, "%"));
  if (relation.value !== "between") return `${name}${relation.value}${limit(low)}${sign}`;
  if (limit(low) > limit(high)) throw new Mistake(high, `Give the smaller number first for ${what}.`);
  return `${name}=${limit(low)}${sign}..${limit(high)}${sign}`;
}

function rowOf(want) {
  const row = document.importNode(template, true);
  const { measure, level, relation, low, high } = row.elements;
  function showFields() {
    const unit = unitOf(measure.value) ?? "";
    low.previousElementSibling.textContent = unit === "%" ? "Percent" : capitalized(unit);
    level.parentElement.hidden = level.disabled = !measure.value.endsWith("_p");
    high.parentElement.hidden = high.disabled = relation.value !== "between";
  }
  for (const name of Object.keys(BLANK)) row.elements[name].value = want[name] ?? BLANK[name];
  showFields();
  row.addEventListener("input", showFields);
  row.querySelector("button").addEventListener("click", () => {
    row.remove();
    byId("add-want").focus();
    changed();
  });
  return row;
}

function rowWith(want) {
  return [...list.children].find((row) => Object.entries(want).every(([name, value]) => typed(row)[name] === value));
}

/** A common want takes the place of any other on its measure. A second click takes it away. */
function toggle(want) {
  const rival = rowWith({ measure: want.measure });
  if (rowWith(want)) rowWith(want).remove();
  else if (rival) rival.replaceWith(rowOf(want));
  else list.append(rowOf(want));
  changed();
}

function markCommon() {
  Object.values(COMMON).forEach((want, at) => byId("common-wants").children[at].setAttribute("aria-pressed", Boolean(rowWith(want))));
}
