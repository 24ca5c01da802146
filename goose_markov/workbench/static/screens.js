// Starts each part of the page, and follows the address: #boards, or # and a draft's id.

import { showCatalogue, startCatalogue } from "./catalogue.js";
import { startCompare } from "./compare.js";
import { startDesign } from "./design.js";
import { byId, ignoreSecondClicks } from "./dom.js";
import { startDownloads } from "./downloads.js";
import { startFaults } from "./faults.js";
import { startFigures } from "./figures.js";
import { startHistory } from "./history.js";
import { startImpact } from "./impact.js";
import { notify } from "./notice.js";
import { startPicture } from "./picture.js";
import { startPlay } from "./play.js";
import { startReadings } from "./readings.js";
import { startRuleForms } from "./rule-forms.js";
import { startSaving } from "./saving.js";
import { ask, connect, onNewToken, reason } from "./server.js";
import { startSquareForm } from "./square-form.js";
import { startTabs } from "./tabs.js";
import { startText } from "./text.js";
import { startView } from "./view.js";
import { work } from "./work.js";

const start = await connect().catch((error) => {
  notify(reason(error));
  return new Promise(() => onNewToken(() => location.reload())); // nothing can start without an answer
});
const showActivity = startTabs(byId("activities"));
startTabs(byId("editors"));

startView();
startFigures(start.most_players);
startPicture();
startSquareForm(start.forms);
startRuleForms(start.forms);
for (const id of ["square", "rules"]) ignoreSecondClicks(byId(id));
startFaults();
startReadings();
startText();
startHistory();
startSaving();
startCatalogue(open);
startImpact();
startDesign();
startCompare();
startPlay();
startDownloads();

work.on("settled", () => {
  if (!byId("bench").hidden) history.replaceState(null, "", `#${work.draft.id}`); // the id changes if a clash with another window made a copy
});
window.addEventListener("hashchange", follow);
if (!location.hash) history.replaceState(null, "", `#${start.given ?? "boards"}`);
onNewToken(() => {
  notify("");
  if (byId("bench").hidden) follow();
  else work.refresh();
});
const leftOver = work.takeLeftOver();
if (leftOver) {
  await open(Promise.resolve(leftOver.draft));
  work.resume(leftOver);
} else await follow();

async function follow() {
  const wanted = location.hash.slice(1);
  if (!work.problem) await work.saved();
  if (work.problem) {
    history.replaceState(null, "", `#${work.draft.id}`);
    return notify("This board has changes that are not saved, so it stays open.");
  }
  if (wanted && wanted !== "boards" && (await open(ask("GET", `drafts/${encodeURIComponent(wanted)}`)))) return;
  history.replaceState(null, "", "#boards");
  document.title = "Goose workbench";
  showScreen("boards");
  await showCatalogue().catch((error) => notify(reason(error)));
}

/** Show a draft once it arrives, and return whether it did. */
async function open(promised) {
  const draft = await promised.catch((error) => notify(reason(error)));
  if (!draft) return false;
  if (location.hash !== `#${draft.id}`) history.pushState(null, "", `#${draft.id}`);
  if (work.draft && work.draft.id !== draft.id) showActivity("edit");
  showScreen("bench");
  work.open(draft);
  return true;
}

function showScreen(id) {
  const isFirst = !document.body.dataset.screen;
  document.body.dataset.screen = id;
  for (const screen of ["boards", "bench"]) byId(screen).hidden = screen !== id;
  window.scrollTo(0, 0);
  if (!isFirst) byId(id).querySelector("h1").focus();
}
