// Gives the same orders on every turn. They are legal at least in one opening.

/**
 * Takes the inputs that agent.yaml names, and gives its outputs.
 * @param {{observation: object, turn_ms: number}} inputs
 */
export function play({ observation, turn_ms }) {
  console.log(`it sees ${Object.keys(observation)}, and has ${turn_ms} ms`); // goes to the log
  return { orders: JSON.parse("ORDERS") };
}
