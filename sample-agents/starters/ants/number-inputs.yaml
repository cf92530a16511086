# Each adapter is jq that picks whole numbers from the observation, so the program needs no JSON
# parser. It reads them in this order, and a list starts with its length.
inputs:
  turn_ms:
    adapter: $limits.turn_ms # this turn's allowance on the agent's clock
  size:
    adapter: .size # rows, columns
  water:
    adapter: .water.rle | [length / 2, .] # of each run: 1 if it is water, and its length
  ants: # of each: row, column, and last turn's heading or -1
    adapter: '[.mine, .ant_memory // []] | transpose | [length, map([.[0], .[1] // -1])]'
  targets: # how many enemy hills, how much food, and then of each: row, column
    adapter: '[[.hills[] | select(.[2] != 0) | .[:2]], .food] | [map(length), .]'
