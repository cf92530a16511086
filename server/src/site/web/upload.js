// Uploading a bundle, by dropping it or choosing it.

import { follow } from "./admission.js";
import { address } from "./api.js";
import { failed, fill, h, notice, prose } from "./dom.js";
import { bytes, field, link, select } from "./parts.js";
import { request } from "./reel.js";

/** @param {About} league @param {() => Promise<unknown>} changed */
export function uploader({ classes, default_class }, changed) {
  const kind = select(
    "class",
    Object.entries(classes).map(([name, { size }]) => [name, `${name}, up to ${bytes(size)}`]),
    default_class,
  );
  const outcome = h("div", { class: "outcome", "aria-live": "polite" });

  /** @param {File | undefined} file */
  async function upload(file) {
    if (!file) return;
    if (!/\.(agon|zip)$/i.test(file.name)) {
      return void fill(
        outcome,
        notice(
          "error",
          `${file.name} is not a bundle.`,
          prose("Make one with `agon pack AGENT --out bot.agon`, or zip the agent's folder."),
        ),
      );
    }
    fill(outcome, notice("loading", `Sending ${file.name} (${bytes(file.size)})`));
    try {
      const version = await (
        await request(address("/api/v1/versions", { class: kind.value }), { method: "POST", body: file })
      ).json();
      await changed();
      await follow(outcome, version);
      await changed();
    } catch (error) {
      fill(outcome, failed(error));
    }
  }

  const onchange = () => {
    upload(input.files?.[0]);
    // So that the same file can be chosen again, once it is mended.
    input.value = "";
  };
  const input = h("input", { type: "file", accept: ".agon,.zip", onchange });
  const zone = h(
    "label",
    { class: "drop" },
    input,
    h("strong", {}, "Drop a bundle here, or choose one"),
    h("span", { class: "muted" }, "A .agon file, or a zip of an agent's folder"),
  );
  // A drop that misses would leave the page for the file.
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") upload(event.dataTransfer?.files[0]);
    });
  }
  return [
    h("div", { class: "fields" }, field("Class", kind), h("p", {}, link("/rules", "What each class allows"))),
    zone,
    outcome,
  ];
}
