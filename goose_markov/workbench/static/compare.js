// Comparing the open board with another.

import { draftLabel, shippedBoards } from "./catalogue.js";
import { byId, element } from "./dom.js";
import { downloader } from "./downloads.js";
import { notify } from "./notice.js";
import { ask, reason } from "./server.js";
import { startStudy } from "./study.js";
import { work } from "./work.js";

export function startCompare() {
  const sheet = byId("compare");
  const { other } = sheet.querySelector("form").elements;
  const order = () => ({ other: other.value });
  const download = downloader(sheet, "report", order);
  let savedAt = {};

  async function listOthers() {
    if (sheet.hidden) return;
    const [drafts, boards] = await Promise.all([ask("GET", "drafts"), shippedBoards()]);
    const own = drafts.filter(({ id, damaged }) => id !== work.draft.id && !damaged).map((draft) => new Option(draftLabel(draft), draft.id));
    const chosen = other.value || work.draft.origin;
    other.replaceChildren(element("optgroup", { label: "The catalogue" }, boards.map(({ name, title }) => new Option(title, name))));
    if (own.length) other.prepend(element("optgroup", { label: "Your boards" }, own));
    other.selectedIndex = Math.max(0, [...other.options].findIndex(({ value }) => value === chosen));
    savedAt = Object.fromEntries(drafts.map(({ id, saved }) => [id, saved]));
    other.form.dispatchEvent(new Event("input"));
  }

  const refresh = () => listOthers().catch((error) => notify(reason(error)));
  work.on("settled", refresh);
  window.addEventListener("focus", refresh);
  byId("activities").addEventListener("shown", refresh);
  byId("compare-report").addEventListener("click", download);
  startStudy(sheet, "compare", { doing: "Comparing…", order, revision: () => savedAt[other.value] });
}
