# jq turns the observation into numbers, so that the program needs no JSON parser.
inputs:
  turn_ms:
    adapter: $limits.turn_ms # this turn's allowance on the agent's clock
