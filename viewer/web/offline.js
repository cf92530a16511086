// The page of `agon view --export`, whose lines are in the file itself.

import { Trouble, bytesOf } from "./dom.js";
import { unpack } from "./reel.js";
import { standalone, watch } from "./watch.js";

/** @param {Element | null | undefined} element */
function read(element) {
  if (!element)
    throw new Trouble("This file is incomplete.", "Download it again, or write it again with `agon view --export`.");
  return unpack(new Blob([bytesOf(element.textContent)]));
}

const heading = document.getElementById("heading");
const pages = [...document.querySelectorAll("script")].map((element) => ({
  element,
  seat: element.dataset.seat,
  from: Number(element.dataset.from),
}));

/** @type {Source} */
async function embedded(seat, position) {
  const page = pages.findLast((page) => page.seat === String(seat ?? "") && page.from <= position);
  const [from, lines] = [page?.from ?? 0, await read(page?.element)];
  return { from, lines: position < from + lines.length ? lines : await read(null) };
}

standalone(async () => watch(JSON.parse((await read(heading))[0]), embedded));
