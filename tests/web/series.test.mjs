// A series' site: the countdown, a game followed live, its succession, and hiding a text.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { Endpoint } from "./endpoint.mjs";
import { Lab, MARKUP, PHONE, assertFits, rows, shows, signIn, tab } from "./harness.mjs";

const [lab, endpoint] = [new Lab(), new Endpoint()];
let url, organizer, base;

async function serve(series) {
  const models = Array.from({ length: 8 }, (_, model) => `  m${model}: {url: "${base}", model: id${model}}`);
  lab.write(
    "league/league.yaml",
    ["agon: 1\nname: lab\ngame: land-wars\ntime_zone: UTC\nmodels:", ...models, `series: ${series}\n`].join("\n"),
  );
  url = await lab.serve("serve league --listen 127.0.0.1:0");
}

before(async () => {
  base = await endpoint.start(1);
  lab.agon("league init league --game land-wars");
  organizer = lab.agon("league token league --owner chair --organizer").trim();
});
after(async () => {
  endpoint.close();
  await lab.close();
});

test("a visitor follows a game round by round, and the organizer hides a text", async () => {
  await serve("{schedule: continuous}");
  await lab.visit(url, async (page) => {
    await page.getByRole("link", { name: "Watch game 1 live" }).click();
    await shows(page, 1);
    endpoint.answerUpTo(2);
    await shows(page, 2);
    assert.equal(await page.locator(".land.resource, .eyes button:enabled .who").count(), 0);
    assert.doesNotMatch(
      gunzipSync(await (await fetch(`${url}/site/live/1/lines`)).arrayBuffer()).toString(),
      /resource|private|seed/,
    );
    await tab(page, "Declared");
    await page.waitForSelector(".matrix");
    assert.equal((await rows(page, ".matrix tr"))[1][2], "−12/12");

    await lab.visit(`${url}/organizer`, async (desk) => {
      await signIn(desk, organizer);
      await desk.getByRole("button", { name: "Show its texts" }).click();
      await desk.locator("tr", { hasText: MARKUP }).first().getByRole("button", { name: "Hide" }).click();
      await desk.getByRole("dialog").getByRole("button", { name: "Hide" }).click();
      await desk.locator(".badge", { hasText: "hidden" }).waitFor();
    });

    // The next game stops after its first round.
    endpoint.answerUpTo(12, 1);
    await page.waitForURL(/matches\/1#/);
    await shows(page, 12);
    assert.equal(await page.locator(".land.resource").count(), 12);
    await page.goto(`${url}/matches/1#round=2&tab=said`);
    await page.getByText("This text was hidden.").waitFor();
    assert.equal(await page.locator(".quote", { hasText: MARKUP }).count(), 5);
  });
});

test("the series page has the roster, immunity and eliminations", () => {
  const use = async (page) => {
    const [{ ranking, eliminated, joined }] = lab.json("league series league");
    await page.locator(".roster li", { hasText: `${ranking[0]}immune` }).waitFor();
    assert.deepEqual((await rows(page, "tbody tr"))[0].slice(1), [
      ranking[0],
      eliminated,
      `${joined}drawn from 2 candidates`,
    ]);
    assert.deepEqual(await page.locator("section:has(h2:text('Eliminated')) li").allTextContents(), [eliminated]);
    await assertFits(page);
  };
  return lab.visit(url, use, PHONE);
});

test("an entry's page has its fallback rate, and leads to the game", async () => {
  const { standings } = await (await fetch(`${url}/api/v1/standings`)).json();
  await lab.visit(`${url}/entries/${standings.find(({ name }) => name === "m0").entry}`, async (page) => {
    assert.match(await page.locator(".facts").textContent(), /Fallback rate8.3%/);
    assert.deepEqual(await rows(page, "section:has(h2:text('Fallbacks')) tbody tr"), [["bad_output", "1", "8.3%"]]);
    await page.getByRole("link", { name: "See those with a fallback." }).click();
    await page.getByRole("link", { name: "Match 1" }).waitFor();
  });
});

test("it counts down to the next opening", async () => {
  endpoint.answerUpTo(12);
  await lab.stopServers();
  lab.remove("league");
  lab.agon("league init league --game land-wars");
  await serve(`{starts: "${new Date(Date.now() + 3 * 3_600_000).toISOString().slice(11, 16)}"}`);
  await lab.visit(url, async (page) => {
    const first = await page.getByRole("timer").textContent();
    assert.match(first, /^0(2:5\d|3:00):\d\d$/);
    await page.getByRole("timer").filter({ hasNotText: first }).waitFor();
    await page.getByRole("link", { name: "Watch" }).click();
    await page.getByText("No game has opened yet.").waitFor();
  });
});
