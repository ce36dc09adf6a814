// Draws a row's picture. A page shows at once, and asks for its pictures a few at a time.
import type { Thumbnails, WantsThumbnails } from "../messages.ts";
import { element } from "../page.ts";

const AT_A_TIME = 10;
/** Characters of `data:` URLs to keep, so that new figures redraw a page without asking again. */
const MOST_KEPT = 20_000_000;

/** Returns the function that draws a picture from its digest. `side` is its largest size in pixels. */
export function pictureDrawer(
  side: number,
  send: (message: WantsThumbnails) => void,
): (digest: string | null, description: string) => HTMLElement {
  const urls = new Map<string, string>();
  let [keptLength, asked] = [0, [] as string[]];
  const waiting = (): HTMLImageElement[] => Array.from(document.querySelectorAll("img[data-digest]:not([src])"));

  const askForMore = (): void => {
    if (asked.length > 0) return;
    asked = [...new Set(waiting().map(({ dataset }) => dataset.digest as string))].slice(0, AT_A_TIME);
    if (asked.length > 0) send({ thumbnails: { digests: asked, side } });
  };
  window.addEventListener("message", ({ data }: MessageEvent<Thumbnails | object>) => {
    if (!("thumbnails" in data)) return;
    if (keptLength > MOST_KEPT) urls.clear();
    if (urls.size === 0) keptLength = 0;
    for (const [digest, url] of Object.entries(data.thumbnails)) {
      urls.set(digest, url);
      keptLength += url.length;
    }
    for (const image of waiting()) {
      const digest = image.dataset.digest as string;
      if (urls.has(digest)) image.src = urls.get(digest) as string;
      else if (asked.includes(digest)) image.replaceWith(unreadable());
    }
    asked = [];
    askForMore();
  });

  return (digest, description) => {
    if (digest === null) return unreadable();
    const image = Object.assign(element("img", "picture") as HTMLImageElement, { alt: description });
    image.dataset.digest = digest;
    if (urls.has(digest)) image.src = urls.get(digest) as string;
    // The picture is not in the page until the drawing has ended.
    else queueMicrotask(askForMore);
    return image;
  };
}

function unreadable(): HTMLElement {
  return element("span", "picture unreadable", "The picture can't be read. The Problems view says why.");
}
