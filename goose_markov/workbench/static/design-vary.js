// What a search may change besides the usual: a row of the form for each part, with the values to try.

import { Mistake, numbersIn } from "./design-numbers.js";
import { byId, element } from "./dom.js";
import { isSame } from "./same.js";

const list = byId("varied");
/** Each has the `key` of a part, and the `numbers` as they were typed or the `choices` that are ticked. */
let varied = [];
let parts = null; // until the server has named them
let changed;

/** `onChange` is called when a row comes or goes. Typing and ticking reach the form as its `input` events. */
export function startVarying(onChange) {
  changed = onChange;
  byId("add-varied").addEventListener("click", () => {
    showVaried([...varied, { key: "" }]);
    list.lastElementChild.querySelector("select").focus();
    changed();
  });
}

export function typedVaried() {
  return structuredClone(varied);
}

export function showVaried(rows) {
  varied = structuredClone(rows);
  list.replaceChildren(...varied.map(rowOf));
  byId("varied-count").textContent = varied.length || "";
}

export function offerToVary(boardParts) {
  parts = boardParts;
  showVaried(varied);
}

/** By key, the values to try, or null for the usual ones. Throws a Mistake. */
export function valuesToTry() {
  const found = {};
  varied.forEach(({ key, numbers = "", choices = [] }, at) => {
    const select = list.children[at].querySelector("select");
    const field = list.children[at].querySelector("input") ?? select;
    if (!key) throw new Mistake(select, "Choose what may change, or remove this row.");
    if (key in found) throw new Mistake(select, "This part is listed twice. Remove one of the rows.");
    const values = [...choices, ...numbersIn(field, "Give numbers, as in “1, 2, 3” or “20 to 30”.", { text: numbers })];
    if (!values.length && partOf(key) && !partOf(key).as_usual) throw new Mistake(field, `Give something to try for “${partOf(key).label}”.`);
    found[key] = values.length ? values : null;
  });
  return found;
}

function partOf(key) {
  return parts?.find((part) => part.key === key);
}

function rowOf(entry) {
  const values = element("div", { class: "values" }, fieldsOf(entry));
  const blank = entry.key && !partOf(entry.key) ? (parts ? "No longer on this board" : "…") : "Choose…";
  const options = (parts ?? []).map(({ key, label }) => element("option", { value: key, selected: key === entry.key && "" }, label));
  function choose({ target }) {
    Object.assign(entry, { key: target.value, numbers: "", choices: [] });
    values.replaceChildren(...fieldsOf(entry));
  }
  function remove() {
    showVaried(varied.filter((other) => other !== entry));
    byId("add-varied").focus();
    changed();
  }
  const select = element("select", { oninput: choose }, element("option", { value: "" }, blank), options);
  const part = element("label", { class: "field wide" }, element("span", {}, "Part"), select);
  return element("fieldset", { class: "inline want", "aria-label": "Something to try" }, part, element("button", { type: "button", class: "quiet", onclick: remove }, "Remove"), values);
}

function fieldsOf(entry) {
  const { numbers, choices = [], as_usual: asUsual } = partOf(entry.key) ?? {};
  const boxes = choices.map(([value, words]) => {
    function tick({ target }) {
      entry.choices = [...(entry.choices ?? []).filter((other) => !isSame(other, value)), ...(target.checked ? [value] : [])];
    }
    const checked = entry.choices?.some((other) => isSame(other, value)) && "";
    return element("label", { class: "box" }, element("input", { type: "checkbox", checked, oninput: tick }), words);
  });
  const input = element("input", { value: entry.numbers, placeholder: "As in: 1, 2, 5 to 9", autocomplete: "off", oninput: ({ target }) => (entry.numbers = target.value) });
  const typed = numbers ? [element("label", { class: "field wide" }, element("span", {}, numbers), input)] : [];
  const hint = asUsual && (numbers || boxes.length) ? [element("small", {}, "If you give nothing here, it changes as usual.")] : [];
  return [...typed, ...boxes, ...hint];
}
