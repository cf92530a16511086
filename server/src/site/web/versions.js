// Lists of uploads and of tokens.

import { get, send } from "./api.js";
import { badge, h, notice, table } from "./dom.js";
import { drastic, link, paged, plain, time } from "./parts.js";

const TONES = { testing: "warn", active: "good", rejected: "bad", superseded: "", withdrawn: "" };

/** @param {Version[]} versions @param {boolean} privy */
export function versionTable(versions, privy) {
  if (versions.length === 0)
    return notice("empty", "Nothing has been uploaded yet.", link("/start", "Get started"), " shows how.");
  const rows = versions.map(({ id, entry, number, owner, state, submitted, report, class: kind }) => {
    const name = report?.name ?? (entry ? "Version" : `Upload ${id}`);
    const withdraw = () => send("DELETE", `/api/v1/versions/${id}`);
    return [
      [
        report && entry ? link(`/entries/${entry}`, plain(name)) : plain(name),
        number && h("span", { class: "muted" }, report ? ` v${number}` : ` ${number}`),
        h("small", {}, plain(owner), ` · ${kind}`),
      ],
      [badge(state, TONES[state]), h("small", {}, time(submitted))],
      privy && link(`/versions/${id}`, "Report"),
      privy &&
        ["active", "testing"].includes(state) &&
        drastic("Withdraw", "It will stop playing. Its matches stay on record.", withdraw),
    ];
  });
  return table(["Agent", "State", "", "#"], rows);
}

/** The visitor's own, or for the organizer everyone's. */
export const uploads = () =>
  paged(
    (before) => get("/api/v1/versions", { before }),
    (versions) => versionTable(versions, true),
  );

/** @param {Owner[]} owners */
export function tokenTable(owners) {
  const rows = owners.flatMap(({ name, pseudonym, tokens }) => {
    const owner = () => [plain(name), h("small", {}, pseudonym)];
    /** @type {Child[][]} */
    const listed = tokens.map(({ id, organizer, created, revoked }) => [
      owner(),
      [badge(`token ${id}`), organizer && badge("organizer", "warn"), h("small", {}, time(created))],
      revoked
        ? badge("revoked")
        : drastic("Revoke", `Token ${id} will stop working at once, wherever it is signed in.`, () =>
            send("DELETE", `/api/v1/tokens/${id}`),
          ),
    ]);
    return listed.length ? listed : [[owner(), "No token", ""]];
  });
  return table(["Owner", "Token", "#"], rows);
}
