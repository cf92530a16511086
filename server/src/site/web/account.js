// An owner's own page.

import { send } from "./api.js";
import { aside, fill, h } from "./dom.js";
import { card, form, headline, plain } from "./parts.js";
import { uploader } from "./upload.js";
import { tokenTable, uploads } from "./versions.js";

/** @param {Visit} visit */
export async function page({ league, owner, organizer, pseudonyms }) {
  if (!owner) return null;
  const list = h("div", {}, await uploads());
  const leave = form("Sign out", () => send("POST", "/site/sign-out").then(() => location.assign("/")));
  return [
    headline(
      "My agents",
      "Signed in as ",
      plain(owner.name),
      pseudonyms ? `. Others know you as ${owner.pseudonym}.` : ".",
    ),
    card(
      "Upload",
      uploader(league, async () => fill(list, await uploads())),
    ),
    card(organizer ? "Everyone's uploads" : "Uploads", list, aside("An agent's page links to its log in each match.")),
    card("Tokens", tokenTable([owner]), leave),
  ];
}
