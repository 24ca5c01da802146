// Puts the page together. Each part has its markup in a file of its own, which must be in place before any script looks for it.

async function fill(part) {
  part.innerHTML = await (await fetch(part.dataset.markup)).text();
}

await Promise.all([...document.querySelectorAll("[data-markup]")].map(fill));
await import("./screens.js");
