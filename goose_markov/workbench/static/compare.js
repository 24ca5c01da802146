// Comparing the open board with another.

import { shippedBoards } from "./catalogue.js";
import { byId, element } from "./dom.js";
import { downloader } from "./downloads.js";
import { notify } from "./notice.js";
import { draftLabel } from "./own-boards.js";
import { ask, reason } from "./server.js";
import { startStudy } from "./study.js";
import { work } from "./work.js";

export function startCompare() {
  const sheet = byId("compare");
  const { other } = sheet.querySelector("form").elements;
  const order = () => ({ other: other.value });
  const download = downloader(sheet, "report", order);
  let savedAt = {};
  let chosen = null;

  async function listOthers() {
    const [drafts, boards] = await Promise.all([ask("GET", "drafts"), shippedBoards()]);
    const own = drafts.filter(({ id, damaged }) => id !== work.draft.id && !damaged).map((draft) => new Option(draftLabel(draft), draft.id));
    other.replaceChildren(element("optgroup", { label: "The catalogue" }, boards.map(({ name, title }) => new Option(title, name))));
    if (own.length) other.prepend(element("optgroup", { label: "Your boards" }, own));
    other.selectedIndex = Math.max(0, [...other.options].findIndex(({ value }) => value === (chosen ?? work.draft.origin)));
    savedAt = Object.fromEntries(drafts.map(({ id, saved }) => [id, saved]));
    other.form.dispatchEvent(new Event("input"));
  }

  const list = () => listOthers().catch((error) => notify(reason(error)));
  const refresh = () => sheet.hidden || list();
  function restore(kept) {
    chosen = kept.other;
    return list();
  }

  other.addEventListener("change", () => (chosen = other.value));
  work.on("opened", () => (chosen = null));
  work.on("settled", refresh);
  window.addEventListener("focus", refresh);
  byId("activities").addEventListener("shown", refresh);
  byId("compare-report").addEventListener("click", download);
  startStudy(sheet, "compare", { doing: "Comparing…", order, restore, revision: () => savedAt[other.value] });
}
