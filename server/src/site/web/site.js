// Every page of the site starts here: who is visiting, and which page is wanted.

import { get, send } from "./api.js";
import { Trouble, failed, fill, h, notice } from "./dom.js";
import { masthead } from "./masthead.js";
import { signIn } from "./sign-in.js";

/**
 * By path, with `N` for a number.
 * @type {Record<string, (session: Session) => Promise<{page: (visit: Visit) => Promise<Child>}>>}
 */
const PAGES = {
  "/": ({ series }) => (series ? import("./series.js") : import("./ladder.js")),
  "/ladder": () => import("./ladder.js"),
  "/live": () => import("./live.js"),
  "/entries/N": () => import("./entry.js"),
  "/matches": () => import("./matches.js"),
  "/matches/N": () => import("./match.js"),
  "/matches/N/logs/N": () => import("./logs.js"),
  "/account": () => import("./account.js"),
  "/versions/N": () => import("./admission.js"),
  "/organizer": () => import("./organizer.js"),
  "/rules": () => import("./rules.js"),
  "/start": () => import("./start.js"),
};

/**
 * A token that was revoked is forgotten.
 * @returns {Promise<Session>}
 */
const identify = () =>
  get("/site/session").catch(async (error) => {
    if (error.status !== 401) throw error;
    await send("POST", "/site/sign-out");
    return get("/site/session");
  });

/** @param {Session} session */
function navigation({ league, owner, organizer, series }) {
  const first = series
    ? [
        ["/", "Series"],
        ["/live", "Watch"],
        ["/ladder", "Ladder"],
      ]
    : [["/", "Ladder"]];
  const open = league ? [...first, ["/matches", "Matches"], ["/rules", "Rules"], ["/start", "Get started"]] : [];
  const places = [
    ...open,
    ...(organizer ? [["/organizer", "Organizer"]] : []),
    ["/account", owner ? "My agents" : "Sign in"],
  ];
  const section = `/${location.pathname.split("/")[1]}`;
  return h(
    "nav",
    { "aria-label": "Site" },
    places.map(([href, name]) => h("a", { href, "aria-current": href === section ? "page" : null }, name)),
  );
}

/** @param {Session} session */
async function content(session) {
  const { league, owner } = session;
  const [path, ids] = [location.pathname.replace(/\d+/g, "N"), location.pathname.match(/\d+/g) ?? []];
  if (!(path in PAGES)) throw new Trouble("There is no such page.", "Choose one from the bar above.");
  if (!league || (!owner && /^\/(account|organizer|versions)|logs/.test(path))) return signIn(session);
  return (await PAGES[path](session)).page({ ...session, league, ids });
}

const main = h("main", { class: "site", id: "main" }, notice("loading", "Loading"));
fill(document.body, main);
try {
  const session = await identify();
  main.before(
    h("a", { class: "skip", href: "#main" }, "Skip to the content"),
    masthead(session.league?.name ?? "Agon", "/", navigation(session)),
  );
  fill(main, await content(session));
} catch (error) {
  fill(main, failed(error));
}
