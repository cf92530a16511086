// Times the viewer in Chromium, on a long replay and a short one. It prints one JSON object.

import { Lab, shows } from "../tests/web/harness.mjs";

const [long, short, last] = [process.argv[2], process.argv[3], Number(process.argv[4])];
const ROUNDS = 7;
const PLAYBACK_MS = 4000;
const lab = new Lab();

const median = (figures) => figures.toSorted((a, b) => a - b)[figures.length >> 1];

/** In the page: notes when the first frame is drawn, and when the last has arrived. */
function stopwatch() {
  const note = ([{ target }]) => {
    window.drawn ??= performance.now();
    if (target.dataset.loaded === "true") window.loaded ??= performance.now();
  };
  new MutationObserver(note).observe(document, { subtree: true, attributeFilter: ["data-position"] });
}

/** From starting the command to each of those, with the browser already open. */
async function opening(replay, turn = 0) {
  const page = await lab.page();
  await page.addInitScript(stopwatch);
  const start = performance.now();
  const url = await lab.serve(`view ${replay}`);
  const started = performance.now() - start;
  await page.goto(`${url}#turn=${turn}`);
  await shows(page, turn);
  const times = await page.evaluate(() => [window.drawn, window.loaded]);
  await page.context().close();
  await lab.stopServers();
  return times.map((time) => started + time);
}

/** In the page: the work of reaching each target from afar, and of one step on, without the wait for the display. */
async function seeking({ targets, last, rounds }) {
  const slider = document.querySelector("input[type=range]");
  const move = (turn) =>
    new Promise((done) => {
      let work = 0;
      requestAnimationFrame(() => (work -= performance.now()));
      work -= performance.now();
      slider.value = turn;
      slider.dispatchEvent(new Event("input"));
      work += performance.now();
      // A message is handled once the frame has been laid out and painted.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => done(work + performance.now());
      requestAnimationFrame(() => port2.postMessage(0));
    });
  const times = targets.map(() => ({ seeks: [], steps: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const [index, turn] of targets.entries()) {
      await move((turn + last / 2) % last);
      times[index].seeks.push(await move(turn));
      times[index].steps.push(await move(turn + 1));
    }
  }
  return times;
}

/** In the page: pictures a second. */
async function frameRate(duration) {
  const next = () => new Promise(requestAnimationFrame);
  const start = await next();
  for (let frames = 1; ; frames++) {
    const elapsed = (await next()) - start;
    if (elapsed >= duration) return (1000 * frames) / elapsed;
  }
}

async function moving(seat) {
  const page = await lab.page();
  await page.goto(`${await lab.serve(`view ${long}`)}#turn=0${seat === "" ? "" : `&seat=${seat}`}`);
  await shows(page, 0, seat);
  const targets = [...Array.from({ length: 10 }, (_, tenth) => (tenth * last) / 10), last - 2];
  const times = await page.evaluate(seeking, { targets, last, rounds: ROUNDS });
  const figures = {
    step: median(times.flatMap(({ steps }) => steps)),
    seek: Math.max(...times.map(({ seeks }) => median(seeks))),
  };
  figures.display = await page.evaluate(frameRate, PLAYBACK_MS / 2);
  // The top speed, over the turns with the most ants.
  await page.getByRole("slider").fill(String(last - 400));
  await page.getByLabel("Speed").selectOption("8");
  await page.getByLabel("Play", { exact: true }).click();
  figures.playback = await page.evaluate(frameRate, PLAYBACK_MS);
  await page.context().close();
  return figures;
}

try {
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++)
    rounds.push([await opening(short), await opening(long), await opening(long, last)].flat());
  // The first round warms up.
  const [first_short, , first_long, whole, linked] = rounds[0].map((_, column) =>
    median(rounds.slice(1).map((round) => round[column])),
  );
  console.log(
    JSON.stringify({
      first_short,
      first_long,
      whole,
      linked,
      referee: await moving(""),
      seat: await moving(process.argv[5]),
    }),
  );
} finally {
  await lab.close();
}
