// What a tab has made of a board, such as a result or a game in play. The server keeps it beside the board's draft.

import { ask } from "./server.js";

let lastWrite = Promise.resolve();

/** Writes are sent one at a time, so that an earlier one cannot overtake a later one. A `value` of null forgets. */
export function keep(draftId, tab, value) {
  const write = lastWrite.then(() => ask("PUT", `drafts/${draftId}/kept/${tab}`, value));
  lastWrite = write.catch(() => {});
  return write;
}

/** What was last kept, or null. */
export async function recall(draftId, tab) {
  await lastWrite;
  return ask("GET", `drafts/${draftId}/kept/${tab}`);
}
