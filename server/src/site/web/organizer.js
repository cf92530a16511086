// The organizer's page: the queue, entries, tokens and the season.

import { every, get, send } from "./api.js";
import { aside, brief, count, facts, fill, h, notice, prose, section, table, whole } from "./dom.js";
import { bytes, card, drastic, field, form, headline, link, paged, plain, secret, select } from "./parts.js";
import { seriesCards } from "./series-admin.js";
import { tokenTable, uploads } from "./versions.js";

/** @param {any} status */
function queue({ queued, testing, entries, owners, matches, disk, parked, benched, alerts, tokens, void: lost, voided }) {
  const reports = (/** @type {number[]} */ ids) => ids.map((id) => [link(`/versions/${id}`, `upload ${id}`), " "]);
  const row = (/** @type {any} */ job) => [job.job, reports(job.versions), plain(job.failure)];
  const rows = parked.map(row);
  return [
    alerts.map((/** @type {string} */ alert) => notice("error", prose(alert))),
    facts([
      ["Matches due", whole(queued)],
      ["In admission", whole(testing)],
      ["Active entries", whole(entries)],
      ["Owners", whole(owners)],
      ["Matches played", whole(matches)],
      ["Disk", bytes(disk.total)],
      ...(tokens > 0 ? [/** @type {[Child, Child]} */ (["Model tokens", brief(tokens)])] : []),
    ]),
    lost > 0 &&
      section(
        "Void matches",
        aside(`The game itself failed in ${count(lost, "match", "matches")}. They count for nobody.`),
        table(["#Job", "Seats", "Failure"], voided.map(row)),
      ),
    rows.length === 0
      ? aside("No match is parked. One is parked when the host fails on it three times.")
      : section(
          "Parked matches",
          table(["#Job", "Seats", "Failure"], rows),
          benched.length > 0 && aside("Not paired meanwhile: ", reports(benched)),
          form("Queue them again", () => send("POST", "/api/v1/retry").then(() => location.reload())),
        ),
  ];
}

/** @param {Visit["signup"]} signup */
async function tokens(signup) {
  const owners = () => paged((before) => get("/api/v1/owners", { before }), tokenTable);
  const list = h("div", {}, await owners());
  const issue = async (/** @type {Record<string, string>} */ { owner, role }) => {
    const grant = await send("POST", "/api/v1/tokens", { owner, organizer: role === "organizer" });
    fill(list, await owners());
    return secret(["The token of ", plain(grant.owner), "."], grant.token);
  };
  const invite = async () =>
    secret("An invitation, good for one sign-up.", (await send("POST", "/api/v1/invitations")).invitation);
  const owner = field(
    "Owner, new or known",
    h("input", { name: "owner", required: true, maxlength: 64, autocomplete: "off" }),
  );
  const role = field(
    "Role",
    select("role", [
      ["member", "Member"],
      ["organizer", "Organizer"],
    ]),
  );
  return card(
    "Owners and tokens",
    form("Issue a token", issue, owner, role),
    list,
    signup === "invitation" && form("Make an invitation", invite),
  );
}

async function final() {
  const { entries, matches, cpu_seconds } = await get("/api/v1/final");
  const cost = cpu_seconds === null ? "" : `, about ${count(Math.ceil(cpu_seconds / 60), "minute")} of one core`;
  const close = drastic(
    "Close the season",
    "The entries are frozen, and the final begins. This cannot be undone.",
    () => send("POST", "/api/v1/final"),
  );
  return card(
    "The final",
    aside(`Among ${count(entries, "entry", "entries")} it would take ${count(matches, "match", "matches")}${cost}.`),
    close,
  );
}

/** @param {Visit} visit */
export async function page({ league, signup, series }) {
  const status = h("div");
  let shown = "";
  const refresh = async () => {
    const now = await get("/api/v1/status");
    if (JSON.stringify(now) !== shown) fill(status, queue(now));
    shown = JSON.stringify(now);
  };
  await refresh();
  every(5, refresh);
  return [
    headline("Organizer", "Settings are in league.yaml, in the league's folder."),
    card("Queue", status),
    series && (await seriesCards()),
    card("Entries and uploads", await uploads()),
    await tokens(signup),
    !series && league.phase === "open" && (await final()),
  ];
}
