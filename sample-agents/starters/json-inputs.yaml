inputs:
  observation: {} # what the seat sees, and its memory
  turn_ms:
    adapter: $limits.turn_ms # jq; this turn's allowance on the agent's clock
