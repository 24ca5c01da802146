// Calls to the server.

/** The server answered, and said no. Any other error means that it could not be asked. */
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** The server has been started again, and wants its new token. */
class LockedOut extends Error {}

const [NO_TOKEN, TOO_LARGE] = [401, 413];
export const NOT_SAVED = 507;
export const LARGEST_KEEPALIVE = 20_000; // in characters: a browser finishes a request of up to 64 KB after the page has closed

// The token is not kept in a cookie, which the browser would send to every other server on this machine too.
let token = new URLSearchParams(location.search).get("token") ?? localStorage.getItem("token");

/** Fetch what the page needs to start. A token that works is taken out of the address, and passed on to the other tabs. */
export async function connect() {
  const start = await ask("GET", "start");
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.hash);
  return start;
}

/** Call `listener` when another tab opens the address of a restarted workbench, and so learns its new token. */
export function onNewToken(listener) {
  window.addEventListener("storage", ({ key, newValue }) => {
    if (key !== "token" || !newValue) return;
    token = newValue;
    listener();
  });
}

export function reason(error) {
  if (error instanceof Refusal || error instanceof LockedOut) return error.message;
  return `The workbench does not answer. If it has stopped, start goose-markov serve --port ${location.port} again.`;
}

export async function ask(method, path, body) {
  const isFile = body instanceof Blob;
  const sent = isFile ? body : JSON.stringify(body);
  const keepalive = ["PATCH", "PUT"].includes(method) && sent.length < LARGEST_KEEPALIVE;
  return (await call(path, { method, body: sent, keepalive })).json();
}

/** Make a draft of a file, or of a text. */
export function upload(name, content) {
  return ask("POST", `drafts?${new URLSearchParams({ name })}`, new Blob([content]));
}

/** The events of a task, as they come. Aborting `signal` stops the work on the server too. */
export async function* events(name, order, signal) {
  const response = await call(`tasks/${name}`, { method: "POST", body: JSON.stringify(order), signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (unfinished + read.value).split("\n");
    unfinished = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      signal.throwIfAborted();
      if (event.error) throw new Refusal(event.error);
      yield event;
    }
  }
  signal.throwIfAborted();
}

async function call(path, request) {
  const address = new URL(`api/${path}`, location);
  address.searchParams.set("token", token);
  const response = await fetch(address, request);
  if (response.status === NO_TOKEN) throw new LockedOut(await response.text());
  if (response.status === TOO_LARGE) throw new Refusal("That is past the limit of 1 MB for a board.");
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response;
}
