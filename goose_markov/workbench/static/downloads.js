// Files to download. The server makes each on request.

import { byId, element } from "./dom.js";
import { Job } from "./job.js";
import { work } from "./work.js";

export function startDownloads() {
  for (const form of byId("download").querySelectorAll("form")) {
    const download = downloader(form, form.dataset.task, () => ({ options: Object.fromEntries(new FormData(form)) }));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      download();
    });
  }
  const { sheets, format } = byId("download").querySelector("[data-task=printed]").elements;
  const fitFormat = () => {
    const isSeveral = sheets.value !== "1";
    if (isSeveral) format.value = "pdf";
    format.disabled = isSeveral;
    byId("only-pdf").hidden = !isSeveral;
  };
  sheets.addEventListener("change", fitFormat);
  fitFormat(); // a browser may have restored the choice after a reload
}

/** Returns a function that makes and saves a task's file, and shows the progress in `parent`. For `order`, see `startStudy`. */
export function downloader(parent, task, order) {
  const job = new Job(parent, download);
  work.on("touched", () => job.cancel(job.isRunning ? "Stopped, since the board has changed." : ""));
  async function download() {
    await work.saved();
    const onEvent = ({ file }) => element("a", { href: file.address, download: file.name }).click();
    job.run(task, { ...order(), doing: "Making the file…", onEvent });
  }
  return download;
}
