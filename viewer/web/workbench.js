// Editing a manifest, with each change run in the sandbox on the observation that is shown.

import { aside, h } from "./dom.js";
import { Readout, ask } from "./lab.js";
import { download } from "./panels.js";

/** How long typing must pause before the manifest is tried, in milliseconds. */
const PAUSE = 300;

/** @param {Heading} heading @param {(overlay: Overlay | null) => void} overlay @returns {Panel} */
export function workbenchPanel(heading, overlay = () => {}) {
  const { name = "", manifest = "", given = false } = heading.lab ?? {};
  const readout = new Readout(heading, overlay);
  /** @type {Moment | undefined} */
  let moment;
  let typing = 0;

  const oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => moment && update(moment), PAUSE);
  };
  const editor = h(
    "textarea",
    { class: "editor", "aria-label": "Manifest", spellcheck: "false", autocapitalize: "off", wrap: "off", oninput },
    manifest,
  );
  // A text area has its own line ends.
  const saved = editor.value;

  /** @param {Moment} now */
  function update(now) {
    moment = now;
    const text = editor.value;
    revert.disabled = text === saved;
    readout.show(now, () => Promise.all(text === saved ? [ask(now)] : [ask(now, text), ask(now)]));
  }

  const onclick = () => {
    editor.value = saved;
    if (moment) update(moment);
  };
  const revert = h("button", { onclick, disabled: true }, "Revert");
  const about = aside(
    h("code", {}, name),
    given
      ? ". Edits run as you type, and never change your file."
      : [" is an example. Bring your own with ", h("code", {}, "--agent"), "."],
  );
  const actions = h(
    "div",
    { class: "row" },
    download("agent.yaml", () => editor.value, "Download agent.yaml"),
    revert,
  );
  return {
    name: "Workbench",
    node: h("div", { class: "workbench" }, about, editor, actions, readout.node),
    seated: true,
    update,
    leave: () => readout.leave(),
  };
}
