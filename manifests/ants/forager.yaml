# yaml-language-server: $schema=../agent.schema.json
#
# A `step` agent with both memories. It has no adapters, so it is given the observation as JSON,
# and each tensor memory as an input of its own. Its source is in sample-agents/ants/forager.

agon: 1
name: forager
game: ants
component: ../../guests/forager.wasm
outputs:
  orders: {} # JSON
  memory: # the explored map: for each cell, the turns since it was seen
    tensor: u8[H, W]
  ant_memory: # each ant's target
    tensor: i32[N]
    follow: ids # rows come back in the next turn's order of `mine`; a newborn's is zero
