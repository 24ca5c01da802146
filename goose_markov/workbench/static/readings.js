// The doubts in the source, each a switch among its choices.

import { byId, element } from "./dom.js";
import { view } from "./view.js";
import { work } from "./work.js";

const LEAD = "Where the source can be read in more than one way, choose. The first choice is the usual one for this board.";
const NONE = "This board records no doubts about its source.";
const OUTDATED = "A rule that this reading decides has been changed, so its choices may not mean what they say.";

export function startReadings() {
  const panel = byId("readings");
  let shown = null;

  view.on("described", () => {
    panel.inert = !view.form;
    const readings = withRemovedReadings(view.form?.readings ?? []);
    if (JSON.stringify(readings) !== shown) {
      shown = JSON.stringify(readings);
      const lead = element("p", { class: "sentence" }, readings.length ? LEAD : NONE);
      panel.replaceChildren(lead, ...readings.map(switchOf));
    }
    for (const radio of panel.querySelectorAll("input")) {
      const { choices } = readings.find(({ name }) => name === radio.name);
      radio.checked = radio.value === (chosen(radio.name) ?? choices[0]);
    }
  });

  panel.addEventListener("input", () => {
    const unusual = [...panel.querySelectorAll("input:checked:not([data-default])")];
    work.change({ readings: Object.fromEntries(unusual.map(({ name, value }) => [name, value])) });
  });
}

function chosen(name) {
  const { readings } = work.draft.version;
  return Object.hasOwn(readings, name) ? readings[name] : null;
}

/** A reading that was chosen, and then taken out of the text, still needs a switch, so that the user can turn it off. */
function withRemovedReadings(readings) {
  const removed = Object.entries(work.draft.version.readings)
    .filter(([name]) => !readings.some((reading) => reading.name === name))
    .map(([name, choice]) => ({ name, question: `The board no longer has the reading “${name}”.`, choices: ["leave it out", choice] }));
  return [...readings, ...removed];
}

function switchOf({ name, question, notes, choices, outdated }) {
  const options = choices.map((choice, index) => {
    const radio = element("input", { type: "radio", name, value: choice, "data-default": index === 0 });
    return element("label", {}, radio, element("span", {}, choice.replaceAll("-", " ")));
  });
  return element(
    "fieldset",
    { class: "reading" },
    element("legend", {}, question),
    element("div", { class: "switch" }, options),
    notes && element("small", {}, notes),
    outdated && element("p", { class: "caution" }, OUTDATED),
  );
}
