// Choosing a board: a new one, the user's own, a shipped one, or a file.

import { byId, element } from "./dom.js";
import { offerJumps, startNewBoard } from "./new-board.js";
import { notify } from "./notice.js";
import { showOwnBoards, startOwnBoards } from "./own-boards.js";
import { ask, reason, upload } from "./server.js";
import { thumbnail } from "./thumbnail.js";

const SOURCES = { print: "From period rules", catalogue: "From a description", modern: "From modern rules" };
let shipped = null;

export async function shippedBoards() {
  shipped ??= (await ask("GET", "catalogue")).boards;
  return shipped;
}

/** `open` is called with a promise of the draft that the user has chosen. */
export function startCatalogue(open) {
  const file = byId("file");
  startNewBoard(open);
  startOwnBoards(open);
  byId("choose-file").addEventListener("click", () => file.click());
  file.addEventListener("change", async () => {
    const [chosen] = file.files;
    if (chosen) await openFile(chosen, open).catch((error) => notify(reason(error)));
    file.value = "";
  });
  byId("to-catalogue").addEventListener("click", () => {
    byId("catalogue-title").focus({ preventScroll: true });
    byId("catalogue-title").scrollIntoView();
  });
  byId("catalogue").addEventListener("click", ({ target }) => {
    const name = target.closest("[data-board]")?.dataset.board;
    if (name) open(ask("POST", `catalogue/${name}`));
  });
}

export async function showCatalogue() {
  await showOwnBoards(); // first, so that they do not push the catalogue away from under the pointer
  if (!byId("catalogue").children.length) byId("catalogue").replaceChildren(...(await shippedBoards()).map(card));
}

async function openFile(file, open) {
  const answer = await upload(file.name, file);
  if (answer.jump_list) offerJumps(answer.jump_list, file.name);
  else await open(Promise.resolve(answer));
}

function card(board) {
  const [, name, imprint] = board.title.match(/^(.*?)(?: \((.*)\))?$/);
  const facts = [`${board.goal} squares`, SOURCES[board.source_kind]].filter(Boolean).join(" · ");
  const words = [
    element("span", { class: "kicker" }, [board.tradition, board.date].filter(Boolean).join(" · ")),
    element("b", {}, name),
    element("span", { class: "imprint" }, imprint),
    element("small", {}, facts),
  ];
  return element("li", {}, element("button", { "data-board": board.name }, thumbnail(board.marks), element("span", {}, words)));
}
