// Puts every new troop behind the attack that wins most often, and warns its worst enemy.
//
// To do better: make all three attacks, guard resource cells, and read the `messages`.

/**
 * The part that is used here. `agon schema land-wars-observation` describes it all.
 * @typedef {object} Observation
 * @property {number} you
 * @property {number} allowance
 * @property {{attack: {from: number[], to: number[], spare: number, defenders: number}[]}} options
 * @property {{seat: number, defender: number | null}[]} battles last round's
 * @property {number[]} [memory] absent in the first round
 */

const SEATS = [0, 1, 2, 3, 4, 5];
const TRIALS = 100;

const roll = () => 1 + Math.floor(Math.random() * 6);

/**
 * How many trial battles the attacker wins.
 * @param {number} troops @param {number} defenders
 */
function wins(troops, defenders) {
  let won = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    if (troops + roll() > defenders + roll()) won++;
  }
  return won;
}

/** @param {number} target @param {number} grudge */
function assess(target, grudge) {
  const threat = Math.min(100, 20 * grudge);
  const trust = 100 - threat;
  return { target, stance: -threat, trust, threat, cooperate: trust, attack: 50, certainty: 50 };
}

/**
 * Takes the inputs that agent.yaml names, and gives its outputs.
 * @param {{observation: Observation, turn_ms: number}} inputs
 */
export function play({ observation, turn_ms }) {
  const deadline = Date.now() + turn_ms / 4;
  const { you, allowance } = observation;
  const grudges = observation.memory ?? SEATS.map(() => 0);
  for (const battle of observation.battles) {
    if (battle.defender === you) grudges[battle.seat]++;
  }

  let best = null;
  let most = 0;
  // A seat with no cells has no attacks.
  for (const edge of observation.options.attack) {
    if (Date.now() > deadline) break;
    const won = wins(edge.spare + allowance, edge.defenders);
    if (won > most) [best, most] = [edge, won];
  }
  console.log(`the best attack wins ${most} of ${TRIALS}`); // goes to the log

  const others = SEATS.filter((seat) => seat !== you);
  const enemy = others.reduce((worst, seat) => (grudges[seat] > grudges[worst] ? seat : worst));
  const warning = { to: enemy, tone: "hostile", text: "I am keeping count." };
  const sheet = {
    objective: { kind: "expand" },
    reinforce: best ? [{ cell: best.from, troops: allowance }] : [],
    attacks: best ? [{ from: best.from, to: best.to, troops: best.spare + allowance }] : [],
    messages: grudges[enemy] > 0 ? [warning] : [],
    assessments: others.map((seat) => assess(seat, grudges[seat])),
    strategy: "One strong attack each round.",
  };
  return { orders: sheet, memory: grudges };
}
