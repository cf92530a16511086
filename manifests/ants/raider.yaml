# yaml-language-server: $schema=../agent.schema.json
#
# The forager, but it also fights and razes hills. Its source is in sample-agents/ants/raider.

agon: 1
name: raider
game: ants
component: ../../guests/raider.wasm
outputs:
  orders: {}
  memory: # the explored map: for each cell, its age and any hill
    tensor: u8[H, W]
  ant_memory: # each ant's target
    tensor: i32[N]
    follow: ids
