// A ladder's site, from an empty league to a replay. It has pseudonyms, and later is for members only.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { Lab, MARKUP, PHONE, assertFits, rows, shows, signIn, tab } from "./harness.mjs";

const MATCHES = 30;
const SETTINGS = `agon: 1\nname: "${MARKUP}"\ngame: ants\nturns: 30\nseats: [2]\nsignup: open\npseudonyms: true\n`;
const lab = new Lab();
let url, token, organizer;

const serve = async () => (url = await lab.serve("serve league --listen 127.0.0.1:0 --jobs 0"));
const get = async (path, token) => fetch(url + path, { headers: token ? { authorization: `Bearer ${token}` } : {} });

async function drop(page, name) {
  const files = ([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))], name));
    return transfer;
  };
  const dataTransfer = await page.evaluateHandle(files, [name, readFileSync(lab.path(name), "base64")]);
  await page.dispatchEvent(".drop", "drop", { dataTransfer });
}

before(async () => {
  lab.agon("league init league --game ants");
  lab.write("league/league.yaml", SETTINGS);
  organizer = lab.agon("league token league --owner real-organizer --organizer").trim();
  lab.variant(MARKUP, "ants/forager", `orders: ("<b>logged</b>" | debug | empty), .orders`, "bot");
  lab.agon("pack bot --out bot.agon");
  await serve();
});
after(() => lab.close());

test("a newcomer signs up, drops bundles, and reads admission's reports", () =>
  lab.visit(url, async (page) => {
    await page.getByText("No agent is playing here yet.").waitFor();
    await page.getByRole("link", { name: "Sign in" }).click();
    await page.getByLabel("Your name").fill("real-author");
    await page.getByRole("button", { name: "Sign up" }).click();
    token = await page.locator(".secret code").textContent();
    await page.getByRole("link", { name: "I have saved it" }).click();
    await page.getByText("Nothing has been uploaded yet.").waitFor();
    assert.equal(await page.evaluate(() => document.cookie), "");
    await drop(page, "bot/agent.yaml");
    await page.getByText("is not a bundle").waitFor();
    await page.locator(".drop input").setInputFiles(lab.path(lab.write("broken.agon", "no zip")));
    await page.locator(".ruling.bad").waitFor();
    assert.match(await page.locator(".outcome").textContent(), /is rejected.*Problems.*To fix it/);
    await drop(page, "bot.agon");
    assert.equal(await page.locator(".ruling.good h3").textContent(), `${MARKUP} is admitted to the open class`);
    assert.match(await page.locator(".outcome").textContent(), /fuel.* of 14G/);
    await page.locator(".badge", { hasText: "active" }).waitFor();
  }));

test("the ladder shows uncertainty, filters by class, and keeps to pseudonyms", async () => {
  await lab.stopServers();
  lab.agon("league add league builtin:raider --owner real-rival --class middle");
  lab.agon("league add league builtin:random --owner real-third");
  lab.agon(`league run league --matches ${MATCHES}`);
  await serve();
  await lab.visit(url, async (page) => {
    const { standings } = await (await get("/api/v1/standings")).json();
    await page.waitForSelector(".interval");
    assert.deepEqual(
      (await rows(page, "tbody tr")).map((row) => row.slice(1, 4)),
      standings.map((it) => [
        `${it.name}${it.owner} · ${it.class}`,
        it.rating.toFixed(1),
        `${it.mean.toFixed(1)} ± ${it.uncertainty.toFixed(1)}`,
      ]),
    );
    await page.getByRole("link", { name: "middle" }).click();
    await page.waitForSelector('[aria-current="true"]:text("middle")');
    assert.deepEqual(await page.locator("tbody a").allTextContents(), ["raider"]);
  });
  for (const path of ["/site/session", "/site/matches", "/site/entries/1/history", "/site/matches/1/heading"]) {
    const response = await get(path);
    assert.equal(response.status, 200);
    assert.doesNotMatch(await response.text(), /real-/, path);
  }
});

test("an entry's page and the filters agree with the record", async () => {
  const { items } = await (await get("/api/v1/matches")).json();
  const seat = (match, entry) => match.seats.find((seat) => seat.entry === entry);
  const met = items.filter((match) => seat(match, 1) && seat(match, 2));
  const tally = [-1, 0, 1].map(
    (sign) => met.filter((match) => Math.sign(seat(match, 1).rank - seat(match, 2).rank) === sign).length,
  );
  const own = items.filter((match) => seat(match, 1)).reverse();
  const { ratings } = await (await get("/site/entries/1/history")).json();
  assert.deepEqual(
    ratings,
    own.map((match) => [match.id, seat(match, 1).mean, seat(match, 1).uncertainty]),
  );
  await lab.visit(`${url}/entries/1`, async (page) => {
    const listed = async (matches) => {
      const wanted = matches.map((match) => `Match ${match.id}`).join();
      await page.waitForFunction(
        (wanted) => [...document.querySelectorAll("td:first-child > a")].map((link) => link.text).join() === wanted,
        wanted,
      );
    };
    await page.waitForSelector(".chart .band");
    assert.match(await page.locator(".facts").textContent(), /Fallback rate0%/);
    await page
      .locator("tr", { hasText: "raider" })
      .getByRole("link", { name: tally.join(" – ") })
      .click();
    await listed(met);
    await page.getByLabel("Against").selectOption("");
    await page.getByLabel("Result").selectOption("false");
    await listed(items.filter((match) => seat(match, 1)?.rank > 1));
    await page.getByLabel("Fallbacks").selectOption("true");
    await page.getByText("There is no such match yet.").waitFor();
    await page.getByRole("link", { name: "Matches" }).click();
    await page.getByRole("button", { name: "Show older" }).click();
    await listed(items);
  });
});

test("an owner reads a log, and goes from it to the seat's view", () =>
  lab.visit(`${url}/account`, async (page) => {
    await signIn(page, token);
    await page.locator("td").getByRole("link", { name: MARKUP }).click();
    await page.getByRole("link", { name: "log", exact: true }).first().click();
    assert.match(await page.locator(".calls pre").first().textContent(), /<b>logged<\/b>/);
    const [, match, seat] = page.url().match(/matches\/(\d+)\/logs\/(\d+)/);
    await page.getByRole("link", { name: "What it saw in turn 2", exact: true }).click();
    await shows(page, 1, seat);
    await tab(page, "Seat");
    lab.write("m.replay", Buffer.from(await (await get(`/api/v1/matches/${match}/replay`)).arrayBuffer()));
    assert.deepEqual(
      [JSON.parse(await page.locator("pre.json").textContent())],
      lab.json(`inspect m.replay --seat ${seat} --turn 2`),
    );
    await page.getByRole("link", { name: "My agents" }).click();
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByRole("link", { name: "Sign in" }).waitFor();
  }));

test("every page fits a phone", () => {
  const use = async (page) => {
    await signIn(page, organizer);
    const pages = {
      "/": ".interval",
      "/entries/1": ".places",
      "/matches": ".places",
      "/matches/1": ".player[data-loaded=true]",
      "/account": ".drop",
    };
    const more = {
      "/versions/2": ".ruling",
      "/organizer": ".facts",
      "/rules": ".prose h3:has-text('The observation')",
      "/start": `pre:has-text('--server ${url}')`,
    };
    for (const [path, sign] of Object.entries({ ...pages, ...more })) {
      await page.goto(url + path);
      await page.waitForSelector(sign);
      await assertFits(page);
    }
  };
  return lab.visit(`${url}/account`, use, { ...PHONE, colorScheme: "dark" });
});

test("a cookie counts only on the site's own pages", async () => {
  const enter = (headers) =>
    fetch(`${url}/site/session`, {
      method: "POST",
      body: JSON.stringify({ token }),
      headers: { "content-type": "application/json", ...headers },
    });
  const given = (await enter({ origin: url })).headers.get("set-cookie");
  assert.match(given, /; HttpOnly; SameSite=Strict$/);
  assert.match((await enter({ origin: url.replace("http", "https") })).headers.get("set-cookie"), /; Secure$/);
  const cookie = given.split(";")[0];
  for (const foreign of [
    { origin: "http://elsewhere.test" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
    { "sec-fetch-site": "cross-site" },
  ]) {
    assert.equal(
      (await fetch(`${url}/api/v1/versions/2`, { method: "DELETE", headers: { cookie, ...foreign } })).status,
      401,
    );
    assert.equal((await enter(foreign)).status, 403);
  }
  assert.equal((await (await fetch(`${url}/api/v1/versions/2`, { headers: { cookie } })).json()).state, "active");
});

test("the organizer issues and revokes a token, and withdraws an entry", () =>
  lab.visit(`${url}/organizer`, async (page) => {
    const confirm = async (row, name) => {
      await page.locator("tr", { hasText: row }).getByRole("button", { name }).click();
      await Promise.all([page.waitForEvent("load"), page.getByRole("dialog").getByRole("button", { name }).click()]);
    };
    await signIn(page, organizer);
    assert.match(await page.locator(".facts").textContent(), new RegExp(`Active entries3.*Matches played${MATCHES}`));
    await page.getByLabel("Owner, new or known").fill("real-guest");
    await page.getByRole("button", { name: "Issue a token" }).click();
    const guest = await lab.page();
    await guest.goto(`${url}/organizer`);
    await signIn(guest, await page.locator(".secret code").textContent());
    await guest.getByRole("alert").getByText("for the organizer alone").waitFor();
    await confirm("real-guest", "Revoke");
    await guest.reload();
    await guest.getByRole("heading", { name: "Sign in" }).waitFor();
    await confirm("real-third", "Withdraw");
    assert.match(await page.locator(".facts").textContent(), /Active entries2/);
  }));

test("a members-only league shows a stranger nothing", async () => {
  await lab.stopServers();
  lab.write("league/league.yaml", `${SETTINGS}members_only: true\n`);
  await serve();
  for (const path of [
    "/site/matches",
    "/site/entries/1/history",
    "/site/matches/1/heading",
    "/site/matches/1/lines",
    "/site/matches/1/lines?seat=0",
  ]) {
    assert.deepEqual([(await get(path)).status, (await get(path, token)).status], [401, 200], path);
  }
  await lab.visit(`${url}/matches/1#turn=2`, async (page) => {
    await page.getByText("This league is for its members only.").waitFor();
    assert.equal(await page.locator(".brand").textContent(), "Agon");
    await signIn(page, token);
    await shows(page, 2);
  });
});
