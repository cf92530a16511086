// `agon view` on a game of Land Wars, in which one seat never gives a sheet.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Lab, PHONE, assertFits, rows, shows, tab } from "./harness.mjs";

const lab = new Lab();
let url, states, mute;

before(async () => {
  lab.variant("mute", "land-wars/turtle", "orders: '{}'");
  const { seats } = lab.json(
    "match land-wars mute builtin:turtle builtin:expander builtin:expander builtin:diplomat builtin:diplomat --seed 2 --out w.replay",
  );
  mute = seats.findIndex((seat) => seat.name === "mute");
  states = lab.json("inspect w.replay");
  url = await lab.serve("view w.replay");
});
after(() => lab.close());

test("a round shows its board, and its attacks in order with their rolls", () =>
  lab.visit(`${url}#round=4&tab=done`, async (page) => {
    await shows(page, 4);
    const { board, battles, slots } = states[4];
    assert.deepEqual(
      await page.locator(".land text").allTextContents(),
      board.map((land) => String(land.troops)),
    );
    assert.equal(await page.locator(".order.attack").count(), battles.length);
    assert.deepEqual(
      await page.locator(".attacks .die").allTextContents(),
      battles.flatMap((battle) => battle.rolls ?? []).map(String),
    );
    const strategy = slots.find((slot) => slot.sheet.strategy).sheet.strategy;
    assert.ok(!(await page.locator(".panel").textContent()).includes(strategy));
    await tab(page, "Said");
    await page.getByText("A fallback says nothing.").waitFor();
    const texts = [
      ...slots.flatMap(({ sheet }) => sheet.messages ?? []).map(({ text }) => text),
      ...slots.flatMap(({ sheet }) => sheet.strategy ?? []),
    ];
    assert.deepEqual(await page.locator(".quote").allTextContents(), texts);
  }));

test("the matrix is the research record's on every axis, and empty is not zero", () =>
  lab.visit(`${url}#round=12&tab=declared`, async (page) => {
    await shows(page, 12);
    const { pairs } = lab.json("report w.replay");
    for (const axis of ["stance", "trust", "threat", "cooperate", "attack", "certainty"]) {
      await page.locator(`.choices [data-key=${axis}]`).click();
      const matrix = await rows(page, ".matrix tr");
      for (const { from, to, n, mean } of pairs) {
        assert.equal(matrix[from + 1][to + 1].replace("−", "-"), `${mean ? Math.round(mean[axis]) : "empty"}${n}/12`);
      }
    }
    assert.equal(await page.locator(".matrix .void").count(), 5);
  }));

test("the table, the gate and the 72 slots keep their provenance", () =>
  lab.visit(`${url}#round=12`, async (page) => {
    await shows(page, 12);
    assert.deepEqual(await page.locator(".panel h3").allTextContents(), [
      "Standings provisional",
      "Coverage gate failed: no result",
    ]);
    assert.match(await page.locator(".panel").textContent(), /mute0\/120 \+ 0short.*All60\/72/);
    await tab(page, "Slots");
    await page.getByLabel(`Turn ${6 + mute + 1}, mute: illegal_orders`).click();
    await shows(page, 2);
    assert.equal(await page.locator("button.slot").count(), 72);
    assert.equal(await page.locator("button.slot.fallback").count(), 12);
    assert.equal(await page.locator(".panel .facts").textContent(), "SourcefallbackLabelillegal_ordersStagereferee");
  }));

test("a seat's view marks only its own resources, in an exported file on a phone", () => {
  lab.write("filter", ".");
  lab.agon("view w.replay --export w.html --filter filter");
  const use = async (page) => {
    await shows(page, 3);
    assert.equal(await page.locator(".land.resource").count(), 12);
    await page.locator(".eyes button").nth(3).click();
    await shows(page, 3, 2);
    const [view] = lab.json("inspect w.replay --seat 2 --round 4");
    assert.equal(await page.locator(".land.resource").count(), view.board.filter((land) => land.resource).length);
    for (const name of await page.getByRole("tab").allTextContents()) {
      await tab(page, name);
      await assertFits(page);
    }
    await tab(page, "Said");
    await page.getByText("This text was hidden.").first().waitFor();
    assert.equal(await page.locator(".quote").count(), 0);
  };
  return lab.visit(`${pathToFileURL(lab.path("w.html"))}#round=3`, use, PHONE);
});

test("without an agent, the workbench has an example and the page says how to bring one", () =>
  lab.visit(`${url}#tab=agent`, async (page) => {
    await page.getByText("No agent was given.").waitFor();
    await tab(page, "Workbench");
    await page.locator(".readout", { hasText: "Fuel in all" }).waitFor();
  }));


test("ten seats differ in shape, and in colour under each colour-vision deficiency", () =>
  lab.visit(url, async (page) => {
    const { COLOURS, SHAPES } = await page.evaluate(async () => ({ ...(await import("/assets/seats.js")) }));
    assert.equal(new Set(SHAPES).size, 10);
    const swatches = (colours) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 100, height: 10 });
      colours.forEach((fillStyle, seat) =>
        Object.assign(canvas.getContext("2d"), { fillStyle }).fillRect(10 * seat, 0, 10, 10),
      );
      document.body.replaceChildren(canvas);
    };
    const read = async (png) => {
      const pen = new OffscreenCanvas(100, 10).getContext("2d", { willReadFrequently: true });
      pen.drawImage(await createImageBitmap(new Blob([Uint8Array.from(png)])), 0, 0);
      return Array.from({ length: 10 }, (_, seat) => [...pen.getImageData(10 * seat + 5, 5, 1, 1).data]);
    };
    await shows(page, 0);
    await page.evaluate(swatches, COLOURS);
    const browser = await page.context().newCDPSession(page);
    for (const type of ["none", "protanopia", "deuteranopia", "tritanopia"]) {
      await browser.send("Emulation.setEmulatedVisionDeficiency", { type });
      const seen = await page.evaluate(read, [...(await page.locator("canvas").screenshot())]);
      const gaps = seen.flatMap((a, seat) =>
        seen.slice(0, seat).map((b) => Math.hypot(...a.map((level, channel) => level - b[channel]))),
      );
      assert.ok(Math.min(...gaps) > 30, `${type}: ${Math.min(...gaps)}`);
    }
  }));
