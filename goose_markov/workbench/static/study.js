// A sheet whose form runs a task, and marks its result as out of date once the board or the form changes.

import { element } from "./dom.js";
import { Job } from "./job.js";
import { work } from "./work.js";

const STALE = "The board, the number of players or what you asked has changed since this was made.";

/**
 * `order` gives the task's `options` and `other`, and `revision` changes whenever that other board does.
 * `show` makes a node of any event that is not a document.
 */
export function startStudy(sheet, task, { doing, order = () => ({}), revision = () => null, show }) {
  const form = sheet.querySelector("form");
  const job = new Job(sheet, () => form.requestSubmit());
  const warning = element("p", { class: "caution", hidden: "" }, STALE);
  const result = element("div", { class: "result" });
  let madeKey = null;
  sheet.append(warning, result);
  const key = () => JSON.stringify([work.key, order(), revision()]);
  const check = () => setStale(madeKey !== key());

  function setStale(isStale) {
    warning.hidden = !isStale || !result.children.length;
    result.classList.toggle("stale", isStale);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await work.saved();
    result.replaceChildren();
    madeKey = key();
    check();
    function onEvent(event) {
      result.append(event.html ? documentOf(event.html) : show(event));
      check();
    }
    job.run(task, { ...order(), doing, onEvent });
  });
  work.on("opened", () => {
    job.cancel();
    result.replaceChildren();
    setStale(false);
  });
  work.on("touched", () => {
    if (job.isRunning) job.cancel("Stopped, since the board has changed.");
    setStale(true);
  });
  work.on("settled", check);
  form.addEventListener("input", check);
}

/** The library wrote this HTML, and has escaped the text in it. */
function documentOf(html) {
  const node = element("div", { class: "document" });
  node.innerHTML = html;
  for (const table of node.querySelectorAll("table:not(.scroll > table)")) {
    const box = element("div", { class: "scroll", tabindex: 0 });
    table.replaceWith(box);
    box.append(table);
  }
  return node;
}
