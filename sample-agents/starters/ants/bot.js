// Sends the nearest ant to each enemy hill and food. The others walk straight on, to explore.
//
// To do better: avoid `foes`, remember enemy hills, and head for what has not been seen.

/**
 * @typedef {object} Observation
 * @property {[number, number]} size rows, columns
 * @property {number[][]} mine row, column
 * @property {number[][]} foes row, column, owner
 * @property {number[][]} food
 * @property {number[][]} hills row, column, owner; 0 is this seat
 * @property {{rle: number[]}} water value, count, value, count...
 * @property {(number | null)[]} [ant_memory] absent on the first turn
 */

const LETTERS = "NESW"; // a heading is an index into this
const DOWN = [-1, 0, 1, 0];
const RIGHT = [0, 1, 0, -1];
const REACH = 12; // the most steps that an ant walks to a target

/** @param {number} limit */
const below = (limit) => Math.floor(Math.random() * limit);

/** A cell is row * cols + column. */
class Board {
  /** @param {Observation} seen */
  constructor({ size, water: { rle } }) {
    this.rows = size[0];
    this.cols = size[1];
    this.water = new Uint8Array(this.rows * this.cols);
    for (let i = 0, cell = 0; i < rle.length; i += 2) {
      this.water.fill(rle[i], cell, (cell += rle[i + 1]));
    }
  }

  /** @param {number[][]} points */
  cells(points) {
    return points.map((point) => point[0] * this.cols + point[1]);
  }

  /** @param {number} cell @param {number} heading */
  step(cell, heading) {
    const row = (Math.floor(cell / this.cols) + DOWN[heading] + this.rows) % this.rows;
    return row * this.cols + ((cell + RIGHT[heading] + this.cols) % this.cols);
  }

  /**
   * The idle ant with the shortest walk to the target, and its first heading.
   * @param {number} target @param {Set<number>} idle
   */
  nearest(target, idle) {
    const queue = [{ cell: target, steps: 0 }];
    const reached = new Set([target]);
    for (const { cell, steps } of queue) {
      for (let heading = 0; heading < 4; heading++) {
        const near = this.step(cell, heading);
        if (idle.has(near)) return { ant: near, heading: (heading + 2) % 4 };
        if (steps + 1 < REACH && !reached.has(near) && !this.water[near]) {
          reached.add(near);
          queue.push({ cell: near, steps: steps + 1 });
        }
      }
    }
    return null;
  }
}

/**
 * Takes the inputs that agent.yaml names, and gives its outputs.
 * @param {{observation: Observation, turn_ms: number}} inputs
 */
export function play({ observation, turn_ms }) {
  const deadline = Date.now() + turn_ms / 4;
  const board = new Board(observation);
  const ants = board.cells(observation.mine);
  const food = board.cells(observation.food);
  const hills = board.cells(observation.hills.filter((hill) => hill[2] !== 0));
  const headings = ants.map((_, i) => observation.ant_memory?.[i] ?? below(4));

  const idle = new Set(ants);
  for (const target of [...hills, ...food]) {
    if (Date.now() > deadline) break;
    const found = board.nearest(target, idle);
    if (found) {
      idle.delete(found.ant);
      headings[ants.indexOf(found.ant)] = found.heading;
    }
  }
  console.log(`${idle.size} of ${ants.length} ants explore`); // goes to the log

  // Two ants on one cell both die, and food blocks a step.
  const taken = new Set([...ants, ...food]);
  const orders = ants.map((ant, i) => {
    const first = idle.has(ant) && below(20) === 0 ? below(4) : headings[i];
    const side = 1 + 2 * below(2);
    for (const turn of [0, side, 4 - side, 2]) {
      headings[i] = (first + turn) % 4;
      const to = board.step(ant, headings[i]);
      if (!board.water[to] && !taken.has(to)) {
        taken.delete(ant);
        taken.add(to);
        return LETTERS[headings[i]];
      }
    }
    return "-";
  });
  return { orders, ant_memory: headings };
}
