// A picture: an emoji that is typed or picked, or an image that is chosen from a file and kept inside the board.

import { element } from "./dom.js";
import { blankInput, fill } from "./entries.js";

const EMOJI = "🦆 🦅 🐸 🐢 🐇 🦊 🐍 🐉 🪜 🌉 🏠 🏰 🚀 ⛵ 🌳 🌧️ 💤 💀 🎁 💰 ⭐ 🍀 🎲 🏆".split(" ");
const LONGEST_SIDE = 640; // pixels: more than the server keeps, and few enough for one request
const NO_IMAGE = "That file cannot be read as an image. Choose a PNG or a JPEG.";

export function pictureField(field, entry) {
  const typed = blankInput({ name: entry.name, "aria-label": "Picture: an emoji", size: 3 });
  const image = element("img", { alt: "The chosen image" });
  const file = element("input", { type: "file", accept: "image/png,image/jpeg,image/gif,image/webp", hidden: "" });
  const button = (words, onclick) => element("button", { type: "button", onclick }, words);
  const palette = element("div", { class: "palette", hidden: "" }, EMOJI.map((emoji) => button(emoji, () => pick(emoji))));
  const opener = button("Emoji…", () => showPalette(palette.hidden));
  const remove = button("Remove", () => pick(""));
  const controls = element("div", { class: "picture-choice" }, typed, image, opener, button("Image…", () => file.click()), remove, file);
  const node = element("fieldset", { class: "field" }, element("legend", {}, field.label), controls, palette, entry.note);
  showPalette(false);

  function showPalette(isShown) {
    palette.hidden = !isShown;
    opener.ariaExpanded = isShown;
  }

  function pick(emoji) {
    entry.set(emoji);
    showPalette(false);
    opener.focus();
  }

  typed.addEventListener("input", () => entry.type(typed, typed.value));
  file.addEventListener("change", async () => {
    const [chosen] = file.files;
    const address = chosen && (await shrunk(chosen).catch(() => null));
    file.value = "";
    if (address) return entry.set(address);
    entry.note.textContent = NO_IMAGE;
    entry.note.classList.add("fault");
  });

  function update() {
    const value = entry.value ?? "";
    const isImage = value.startsWith("data:");
    [typed.hidden, image.hidden, remove.hidden] = [isImage, !isImage || entry.faults.length > 0, !value];
    if (!image.hidden) image.src = value;
    if (!isImage) fill(typed, value);
    typed.size = Math.max(3, Math.min(12, typed.value.length));
    entry.mark(node.querySelectorAll("input, button"));
  }
  return { node, update };
}

/** A photograph is far larger than a request may be. The server checks the image, and makes it smaller still. */
async function shrunk(file) {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const canvas = element("canvas", { width: Math.ceil(scale * bitmap.width), height: Math.ceil(scale * bitmap.height) });
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}
