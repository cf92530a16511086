// `agon view` on a match of Ants: the referee's view, a seat's, the agent, the workbench and the export.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { Lab, MARKUP, PHONE, ROOT, assertFits, rows, shows, tab } from "./harness.mjs";

const SECRET = "private-to-the-author";
const lab = new Lab();
let url, manifest, states, seen, last;

const jsonLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const lines = async (query) =>
  gunzipSync(await (await fetch(`${url}lines?${query}`)).arrayBuffer())
    .toString()
    .split("\n");
const ask = async (question) =>
  (
    await fetch(`${url}lab`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(question),
    })
  ).json();

function colourAt(canvas, [x, y]) {
  const copy = new OffscreenCanvas(1, 1).getContext("2d");
  copy.drawImage(canvas, x, y, 1, 1, 0, 0, 1, 1);
  return copy.getImageData(0, 0, 1, 1).data.join();
}

before(async () => {
  // It logs markup on each turn, and falls back now and then once its third ant is born.
  manifest = readFileSync(`${ROOT}manifests/ants/scent.yaml`, "utf8")
    .replace("name: scent", `name: "${MARKUP}"`)
    .replace("../../guests", `${ROOT}guests`)
    .replace(
      "  .policy |",
      `  ("${SECRET} <b>" | debug | empty), if ($obs.ids | max) == 2 and ($obs.mine[0][1] % 2 == 0) then error("three") end | .policy |`,
    );
  lab.write("bot/agent.yaml", manifest);
  lab.agon("map new --players 3 --rows 48 --cols 60 --terrain open --hills 1 --seed 4 --out m.map");
  last = lab.json(
    "match ants bot builtin:raider builtin:forager --map m.map --seed 3 --turns 200 --out m.replay",
  ).turns;
  states = jsonLines(lab.agon("inspect m.replay"));
  seen = lab.agon("inspect m.replay --seat 1").trim().split("\n");
  url = (await lab.serve("view m.replay --agent bot")).replace(/#seat=0$/, "");
});
after(() => lab.close());

test("every frame agrees with inspect, and accounts for each ant", async () => {
  const frames = (await lines("from=0")).map((line) => JSON.parse(line));
  assert.equal(frames.length, last + 1);
  const cell = ([row, col]) => row * 60 + col;
  const origin = (ant) => {
    const [at, [down, right]] = [
      Math.floor(ant / 5),
      [
        [-1, 0],
        [0, 1],
        [1, 0],
        [0, -1],
        [0, 0],
      ][ant % 5],
    ];
    return cell([(Math.floor(at / 60) - down + 48) % 48, ((at % 60) - right + 60) % 60]);
  };
  frames.forEach((frame, turn) => {
    const { ants, food, hills, scores } = states[turn];
    assert.deepEqual(frame.food, food.map(cell));
    assert.deepEqual(
      frame.hills,
      hills.map((hill) => [cell(hill), hill[2]]),
    );
    assert.equal(frame.razed.length, (states[turn - 1] ?? states[0]).hills.length - hills.length);
    frame.seats.forEach((colony, seat) => {
      const own = (ants) => ants.filter((ant) => ant[2] === seat).map(cell);
      assert.deepEqual(
        colony.ants.map((ant) => Math.floor(ant / 5)),
        own(ants),
      );
      assert.equal(colony.score, scores[seat]);
      const accounted = [...colony.ants.map(origin), ...colony.fallen];
      assert.deepEqual(
        own(states[turn - 1]?.ants ?? []).filter((before) => !accounted.includes(before)),
        [],
      );
    });
  });
  assert.deepEqual(JSON.parse(await lines("from=40&count=1")), frames[40]);
  assert.deepEqual((await lines("seat=1")).slice(0, seen.length), seen);
});

test("it plays, steps, scrubs and links to a turn, by keyboard too", () =>
  lab.visit(`${url}#turn=20`, async (page) => {
    await shows(page, 20);
    const table = await rows(page, ".panel tbody tr");
    const raider = table.find(([name]) => name === "raider");
    assert.equal(Number(raider[2]), states[20].ants.filter((ant) => ant[2] === 1).length);
    assert.ok(table.some(([name]) => name.startsWith(MARKUP)));
    assert.deepEqual(await page.locator(".chart figcaption").allTextContents(), ["Ants", "Score", "Fuel"]);
    for (const [key, turn] of [
      ["ArrowRight", 21],
      ["PageDown", 31],
      ["ArrowLeft", 30],
      ["End", last],
      ["Home", 0],
    ]) {
      await page.keyboard.press(key);
      await shows(page, turn);
    }
    await page.getByRole("slider").fill(String(last - 8));
    await page.waitForURL(`${url}#turn=${last - 8}`);
    await page.keyboard.press("]");
    assert.equal(await page.getByLabel("Speed").inputValue(), "2");
    await page.getByRole("button", { name: "Referee" }).click();
    await page.keyboard.press(" ");
    await shows(page, last);
    await page.getByRole("tab", { name: "Match" }).press("ArrowRight");
    await page.waitForURL(`${url}#turn=${last}&tab=events`);
  }));

test("the timeline names battles, razes and labelled fallbacks", () =>
  lab.visit(url, async (page) => {
    await shows(page, 0);
    const fell = states.findIndex((state) => state.calls.some((call) => call.label));
    const razed = states.findIndex((state) => state.hills.length < 3);
    await page.keyboard.press("n");
    await shows(page, Math.min(fell, razed));
    const track = await page.locator(".track").boundingBox();
    const tip = async (turn) => {
      await page.mouse.move(track.x + 7 + ((track.width - 14) * turn) / last, track.y + 20);
      return page.locator(".tip").textContent();
    };
    assert.match(await tip(fell), /fell back: adapter_error \(orders adapter\)/);
    assert.match(await tip(razed), /razed a hill of/);
    assert.match(await tip((await lines("")).findIndex((line) => /"kills":[1-9]/.test(line))), /Battle. Ants lost/);
    await tab(page, "Events");
    await page.getByRole("button", { name: "razed a hill" }).first().click();
    await shows(page, razed);
  }));

test("the board zooms, and pans over the wrap", () =>
  lab.visit(url, async (page) => {
    await shows(page, 0);
    const box = await page.locator(".board").boundingBox();
    const [x, y, side] = [
      box.x + box.width / 2 + 2,
      box.y + box.height / 2 + 2,
      Math.min(box.width / 60, box.height / 48),
    ];
    const names = async (cell, right = 0) => {
      await page.mouse.move(x + right, y);
      await page.locator(".caption", { hasText: cell }).waitFor();
    };
    await names("[24, 30]");
    await page.mouse.down();
    await page.mouse.move(x + 33 * side, y, { steps: 3 });
    await page.mouse.up();
    await names("[24, 57]");
    await names("[24, 3]", 6 * side);
    await page.keyboard.press("+");
    await names("[24, 1]", 6 * side);
  }));

test("a seat's view shows its observation, and nothing that it could not see", () =>
  lab.visit(`${url}#turn=30`, async (page) => {
    await shows(page, 30);
    const view = JSON.parse(seen[30]);
    const hidden = states[30].ants.find(
      ([row, col, seat]) => seat !== 1 && !view.foes.some((foe) => foe[0] === row && foe[1] === col),
    );
    const box = await page.locator(".board").boundingBox();
    const side = Math.min(box.width / 60, box.height / 48);
    const look = async ([row, col]) => {
      const [x, y] = [box.width / 2 + (col + 0.5 - 30) * side, box.height / 2 + (row + 0.5 - 24) * side];
      await page.mouse.move(box.x + x, box.y + y);
      const caption = await page.locator(".caption", { hasText: `[${row}, ${col}]` }).textContent();
      return [caption, await page.$eval(".board", colourAt, [Math.floor(x), Math.floor(y)])];
    };
    const [told, painted] = await look(hidden);
    assert.match(told, /ant of/);
    await page.keyboard.press("1");
    await shows(page, 30, 1);
    const [untold, fog] = await look(hidden);
    assert.match(untold, /out of sight$/);
    assert.notEqual(fog, painted);
    assert.match((await look(view.mine[1]))[0], new RegExp(`ant of raider · id ${view.ids[1]}$`));
    await tab(page, "Seat");
    assert.deepEqual(JSON.parse(await page.locator("pre.json").textContent()), view);
    await page.keyboard.press("End");
    await page.locator(".cover", { hasText: "sent nothing" }).waitFor();
  }));

test("the agent's calls repeat the record, forwards and backwards", async () => {
  const stood = states.flatMap((state, turn) => (state.calls[0]?.seat === 0 && state.calls[0].fuel ? [turn] : []));
  for (const turn of [stood.at(-1), stood[2], stood[0]]) {
    let answer;
    do answer = await ask({ seat: 0, position: turn - 1 });
    while ("reached" in answer);
    assert.equal(
      answer.call.fuel.reduce((a, b) => a + b),
      states[turn].calls[0].fuel,
    );
    assert.equal(answer.call.difference, null);
  }
  assert.deepEqual(await ask({ seat: 0, position: last }), { call: null });
  assert.match((await ask({ seat: 3, position: 0 })).error, /no seat 3/);
  assert.match(
    (await ask({ seat: 0, position: 0, manifest: manifest.replace("scent.wasm", "raider.wasm") })).mistake,
    /the manifest alone/,
  );
  assert.match(
    (await ask({ seat: 0, position: 0, manifest: manifest.replace("game: ants", "game: land-wars") })).mistake,
    /land-wars/,
  );
});

test("it shows the agent's log, planes, memory and policy", () =>
  lab.visit(`${url}#turn=1&seat=0&tab=agent`, async (page) => {
    assert.match(await page.locator(".log").textContent(), new RegExp(`${SECRET} <b>`));
    assert.deepEqual(await page.locator("section:has-text('Memory that it wrote') .plane bdi").allTextContents(), [
      "memory[0, 0]",
    ]);
    assert.equal(await page.locator("section:has-text('Inputs') .plane").count(), 8);
    await page.waitForSelector(`.board[data-policy="${states[1].ants.filter((ant) => ant[2] === 0).length}"]`);
    const picture = () => page.$eval(".board", (canvas) => canvas.toDataURL());
    const bare = await picture();
    await page.getByRole("button", { name: "board[0, 6]" }).click();
    await page.waitForFunction((bare) => document.querySelector(".board").toDataURL() !== bare, bare);
  }));

test("an agent with no policy has its orders drawn, on the seat that it played", async () => {
  const own = await lab.serve("view m.replay --agent builtin:raider");
  assert.match(own, /#seat=1$/);
  await lab.visit(`${own}&turn=30&tab=agent`, async (page) => {
    await page.waitForSelector(`.board[data-policy="${JSON.parse(seen[30]).mine.length}"]`);
    await tab(page, "Match");
    await page.waitForSelector('.board[data-policy=""]');
  });
});

test("the workbench runs each edit, and leaves the file alone", () =>
  lab.visit(`${url}#turn=1&seat=0&tab=workbench`, async (page) => {
    const edit = (from, to) => page.getByLabel("Manifest").fill(manifest.replace(from, to));
    const foes = page.getByRole("button", { name: "board[0, 1]" });
    assert.match(await foes.textContent(), /all 0/);
    await edit("(.foes | scatter($s))", "(.mine | disc($s; 20))");
    await foes.getByText("0 to 1").waitFor();
    assert.match(await page.locator(".readout .facts div").first().textContent(), /Input adapters[\d,]+ \+[\d,]+/);
    await edit("| stack", "| stakc");
    assert.match(await page.locator(".mistake").textContent(), /bot\/agent.yaml:\d+:\d+[^]*stakc/);
    await edit("| stack", "| stack | reshape([3])");
    await page.locator(".readout .error", { hasText: "adapter_error in the input adapter" }).waitFor();
    await page.getByRole("button", { name: "Revert" }).click();
    await page.getByRole("button", { name: "Step back" }).click();
    await page.locator('.readout[data-position="0"]', { hasText: "Follows the record" }).waitFor();
    assert.equal(readFileSync(lab.path("bot/agent.yaml"), "utf8"), manifest);
  }));

test("the export works offline, on a phone and in the dark, and holds nothing private", async () => {
  lab.agon("view m.replay --export m.html");
  const file = readFileSync(lab.path("m.html"), "utf8");
  const data = [...file.matchAll(/<script type="text\/plain"[^>]*>([^<]*)/g)]
    .map(([, page]) => gunzipSync(Buffer.from(page, "base64")))
    .join();
  assert.ok(data.includes(seen[30]) && !file.includes("onerror"));
  assert.doesNotMatch(data, new RegExp(`${SECRET}|memory|three|agent.yaml`));
  assert.throws(() => lab.agon("view m.replay --export m.html --agent bot"), /cannot be used with/);
  const use = async (page) => {
    await shows(page, 30, 1);
    assert.deepEqual(JSON.parse(await page.locator("pre.json").textContent()), JSON.parse(seen[30]));
    assert.equal(await page.locator(".eyes bdi").first().textContent(), MARKUP);
    await assertFits(page);
    const ground = () => page.$eval("body", (body) => getComputedStyle(body).backgroundColor);
    const dark = await ground();
    await page.getByLabel("Switch between light and dark").click();
    assert.notEqual(await ground(), dark);
    assert.match(
      await page.evaluate(() => Promise.try(() => (document.body.innerHTML = "<b>")).catch(String)),
      /TrustedHTML/,
    );
    page.problems = page.problems.filter((problem) => !problem.includes("TrustedHTML"));
  };
  await lab.visit(`${pathToFileURL(lab.path("m.html"))}#turn=30&seat=1&tab=seat`, use, {
    ...PHONE,
    colorScheme: "dark",
    offline: true,
  });
});

test("the server answers only its own origin", async () => {
  const status = (path, headers) =>
    new Promise((done) => request(url + path, { headers }, (response) => done(response.resume().statusCode)).end());
  assert.equal(await status("heading", { origin: new URL(url).origin }), 200);
  assert.equal((await fetch(new URL("/heading", url))).status, 404);
  for (const headers of [
    { host: "elsewhere.test" },
    { origin: "http://elsewhere.test" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
  ]) {
    assert.equal(await status("heading", headers), 403, JSON.stringify(headers));
  }
  assert.equal(await status("lines?from=9999"), 400);
  assert.match((await fetch(url)).headers.get("content-security-policy"), /^default-src 'none'.*script-src 'self';/);
});

test("bad input is refused by name, and a stopped server is explained", async () => {
  assert.throws(() => lab.agon("view m.map"), /m.map: this is not an Agon replay/);
  assert.throws(() => lab.agon("view m.replay --seat 3"), /there is no seat 3/);
  assert.throws(() => lab.agon("view m.replay --agent builtin:turtle"), /land-wars/);
  assert.throws(() => lab.agon(`view m.replay --port ${new URL(url).port}`), /port \d+: .*\nhelp: choose another/);
  const page = await lab.page();
  await page.goto(url);
  await shows(page, 0);
  assert.deepEqual(await lab.stopServers(), [0, 0]);
  await page.keyboard.press("2");
  await page.getByRole("alert").getByText("Check that it is still running").waitFor();
});
