import * as bot from "./bot.js";

export function play(inputs) {
  if (!inputs.observation.probe) return bot.play(inputs);
  for (const clock of [Date, performance]) {
    const start = clock.now();
    while (clock.now() < start + 10);
  }
  console.log("drew", Math.random(), "é");
  return explode();
}

function explode() {
  throw new RangeError("on purpose");
}
