# Each adapter is jq that picks whole numbers from the observation, so the program needs no JSON
# parser. It reads them in this order, and a list starts with its length.
# `agon schema land-wars-observation` describes all that there is to pick from.
inputs:
  turn_ms:
    adapter: $limits.turn_ms # this turn's allowance on the agent's clock
  seat:
    adapter: '[.you, .allowance]'
  grudges: # one for each seat
    adapter: .memory // [0, 0, 0, 0, 0, 0]
  attackers: # the seat behind each of last round's attacks on this one
    adapter: '[.battles[] | select(.defender == $obs.you) | .seat] | [length, .]'
  edges: # of each legal attack: from q and r, to q and r, spare troops, defenders
    adapter: .options.attack | [length, map([.from, .to, .spare, .defenders])]
