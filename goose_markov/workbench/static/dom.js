// Making elements. Strings always become text nodes, so that a user's text is never read as HTML.

export const byId = (id) => document.getElementById(id);

/** `on...` attributes are listeners. An attribute or a child that is false, null or undefined is left out. */
export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svgElement(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The library wrote this SVG, and has escaped the text in it. */
export function pictureOf(text) {
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
}

/** A button that asks once more before it acts. It does not rely on blur events, since Safari gives a button no focus. */
export function confirmedButton(words, confirmation, act, label = words) {
  const first = element("button", { class: "quiet", "aria-label": label, onclick: () => ask(true) }, words);
  // The second click of a double click must not count as a confirmation.
  const confirm = element("button", { class: "danger", hidden: "", onclick: ({ detail: clicks }) => clicks > 1 || act() }, confirmation);
  const keep = element("button", { class: "quiet", hidden: "", onclick: ({ detail: clicks }) => clicks > 1 || ask(false) }, "Keep");
  function ask(isAsking) {
    [first.hidden, confirm.hidden, keep.hidden] = [isAsking, !isAsking, !isAsking];
    (isAsking ? confirm : first).focus();
  }
  return element("span", { class: "confirmed" }, first, confirm, keep);
}

/** In a form that changes under the pointer, the second click of a double click would hit whatever has moved there. */
export function ignoreSecondClicks(form) {
  function ignore(event) {
    if (event.detail < 2 || !event.target.closest("button, summary, .option, .tick") || event.target.matches(".blank")) return;
    event.preventDefault();
    event.stopPropagation();
  }
  for (const name of ["mousedown", "click"]) form.addEventListener(name, ignore, { capture: true });
}

/** Download a ruleset that the page itself holds. */
export function saveText(name, text) {
  element("a", { href: URL.createObjectURL(new Blob([text], { type: "application/toml" })), download: name }).click();
}

/** Give a text a capital first letter, unless it begins with the name of a file or a key. */
export function capitalized(text) {
  return text.replace(/^[a-z](?=[a-z]*(?:[ ;,]|$))/, (letter) => letter.toUpperCase());
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (isPresent(value)) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(isPresent));
  return node;
}

function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}
