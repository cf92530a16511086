// An organizer's own game, whose names, rules and labels are markup.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Lab, PHONE, ROOT, assertFits, rows, shows, tab } from "./harness.mjs";

const GAME = join(ROOT, "guests/rogue-game.wasm");
const lab = new Lab();

/** How many of the canvas's pixels are the heap's magenta. */
const heap = (page) =>
  page.$eval("canvas.sketch", (canvas) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffff00ff).length;
  });

before(() => {
  const bot = { agon: 1, name: "taker", game: "nim-of-rogues", component: join(ROOT, "guests/rogue.wasm") };
  const inputs = { orders: { adapter: "if .pile == 15 then 0 else 3 end" } };
  lab.write("bot/agent.yaml", JSON.stringify({ ...bot, inputs }));
  lab.write("sound/agent.yaml", JSON.stringify({ ...bot, inputs: { orders: { adapter: "3" } } }));
  lab.agon("match --out m.replay", GAME, "bot", "bot");
});
after(() => lab.close());

async function watch(page) {
  await shows(page, 0);
  const whole = await heap(page);
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
  await shows(page, 3);
  assert.ok(Math.abs((await heap(page)) / whole - 14 / 21) < 0.02);
  assert.equal(await page.locator(".caption").textContent(), "<script>as None</script>");
  assert.equal((await rows(page, ".panel tbody tr"))[0][3], "illegal_orders");
  // A seat that is not to move still has its picture.
  await page.getByRole("button", { name: "taker (0)" }).click();
  await shows(page, 3, 0);
  assert.equal(await page.locator(".caption").textContent(), "<script>as Some(0)</script>");
  assert.equal(await page.locator(".cover").textContent(), "");
  await page.getByRole("button", { name: "taker (1)" }).click();
  await tab(page, "Seat");
  await page.getByText('"pile": 14').waitFor();
}

test("the viewer draws its shapes, for the referee and for a seat", async () => {
  await lab.visit(await lab.serve("view m.replay"), watch);
  lab.agon("view m.replay --export m.html");
  await lab.visit(pathToFileURL(lab.path("m.html")).href, (page) => watch(page).then(() => assertFits(page)), PHONE);
});

test("an agent is laid open on it", async () =>
  lab.visit(await lab.serve("view m.replay --agent bot"), async (page) => {
    await tab(page, "Agent");
    await page.getByText("Follows the record").waitFor();
  }));

test("the site shows its rules and matches, and hands it out", async () => {
  lab.agon("league init league --game", GAME);
  for (const owner of ["one", "two"]) lab.agon(`league add league sound --owner ${owner}`);
  lab.agon("league run league --matches 1");
  const url = await lab.serve("serve league --listen 127.0.0.1:0 --jobs 0");
  await lab.visit(`${url}/rules`, async (page) => {
    await page.getByText("Take the <b>last</b> one.").waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download the game").click()]);
    assert.equal(lab.json("game show", await download.path()).name, "nim-of-rogues");
    await page.goto(`${url}/start`);
    await page.getByText("agon new bot --game game.wasm").waitFor();
    await page.goto(`${url}/matches/1`);
    await shows(page, 0);
    assert.ok((await heap(page)) > 1000);
  });
});
