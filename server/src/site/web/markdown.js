// As much Markdown as the specification's rules use.

import { h, table } from "./dom.js";

/**
 * A link keeps only its words, since the other documents are not on the site.
 * @param {string} text
 * @returns {Child[]}
 */
function inline(text) {
  return text.split(/(`[^`]+`|\*\*.+?\*\*|\*[^\s*][^*]*\*|\[[^\]]+\]\([^)]+\))/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return h("code", {}, part.slice(1, -1).replaceAll("\\|", "|"));
    if (part.startsWith("**")) return h("strong", {}, inline(part.slice(2, -2)));
    return part.startsWith("*") ? h("em", {}, inline(part.slice(1, -1))) : inline(part.slice(1, part.indexOf("](")));
  });
}

/** @param {string} text */
function block(text) {
  const lines = text.split("\n");
  if (text.startsWith("```")) return h("pre", { tabindex: 0 }, lines.slice(1, -1).join("\n"));
  if (text.startsWith("#")) return h("h3", {}, inline(text.replace(/^#+ /, "")));
  if (text.startsWith("|")) {
    const [head, , ...rows] = lines.map((line) =>
      line
        .split(/(?<!\\)\|/)
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
    return table(
      head.map((cell) => cell.replaceAll("`", "")),
      rows.map((row) => row.map(inline)),
    );
  }
  const items = text.split(/^(?:-|\d+\.) /m);
  if (items[0] !== "") return h("p", {}, inline(text));
  return h(
    text.startsWith("-") ? "ul" : "ol",
    {},
    items.slice(1).map((item) => h("li", {}, inline(item))),
  );
}

/** @param {string} text */
export const blocks = (text) => (text.replaceAll("\r", "").match(/```[^]*?```|.+(?:\n.+)*/g) ?? []).map(block);

/**
 * The document's chapters, by their titles.
 * @param {string} document
 */
export function chapters(document) {
  return document
    .split(/^## /m)
    .slice(1)
    .map((chapter) => {
      const [title] = chapter.split(/\r?\n/, 1);
      return { title, render: () => blocks(chapter.slice(title.length)) };
    });
}
