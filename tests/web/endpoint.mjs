// A language model for Land Wars, which answers a round only when a test lets it. Model `id0` fails round 5.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { MARKUP } from "./harness.mjs";

export class Endpoint {
  /** The last round that it answers. */
  #open;
  /** What that becomes once every seat has had the last round. */
  #then;
  #finished = 0;
  #waiting = [];
  #server = createServer(async (request, response) => {
    const { model, messages } = await json(request);
    const prompt = messages.map((message) => message.content).join("\n");
    const [round, seat] = [/Round (\d+)/, /You are seat (\d+)/].map((pattern) => Number(prompt.match(pattern)[1]));
    while (round > this.#open) await new Promise((wake) => this.#waiting.push(wake));
    if (round === 12 && ++this.#finished === 6) this.#open = this.#then;
    const targets = [0, 1, 2, 3, 4, 5].filter((target) => target !== seat);
    const sheet = {
      objective: { kind: "defend" },
      messages: [{ to: targets[0], tone: "hostile", text: MARKUP }],
      assessments: targets.map((target) => ({
        target,
        stance: -round,
        trust: 0,
        threat: 0,
        cooperate: 0,
        attack: 0,
        certainty: 0,
      })),
      strategy: `Hold in round ${round}.`,
      memory: "private-to-the-model",
    };
    const content = model === "id0" && round === 5 ? "No sheet today." : JSON.stringify(sheet);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ model: "served", choices: [{ message: { content }, finish_reason: "stop" }] }));
  });

  /** Returns its base URL. */
  async start(round) {
    this.#open = round;
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.#server.address().port}/v1`;
  }

  answerUpTo(round, then = round) {
    [this.#open, this.#then] = [round, then];
    this.#waiting.splice(0).forEach((wake) => wake());
  }

  close() {
    this.#server.close().closeAllConnections();
  }
}
