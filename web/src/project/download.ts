// Downloads: a file, a copy of the page, and a chart as PNG.

import { toFragment } from "./link";
import type { Project } from "./project";

/** The page as it came, before anything was drawn in it. */
const originalPage = document.documentElement.cloneNode(true) as HTMLElement;

/** The link that this page opens on, if it is a saved one. */
export const savedPageLink = originalPage.querySelector("#opening")!.textContent;

/** Without the mark at its start, Excel would not read it as UTF-8. The command's own tables have none. */
export const forExcel = (csv: string) => `\uFEFF${csv}`;

export function download(name: string, content: BlobPart) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { download: name, href }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A copy of this page that opens on the project. */
export async function asPage(project: Project): Promise<string> {
  const page = originalPage.cloneNode(true) as HTMLElement;
  page.querySelector("#opening")!.textContent = await toFragment(project);
  return `<!doctype html>\n${page.outerHTML}`;
}

export async function asPng(svg: string): Promise<Blob> {
  const SCALE = 3;
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * SCALE, image.height * SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
