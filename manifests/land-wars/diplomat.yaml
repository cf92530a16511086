# yaml-language-server: $schema=../agent.schema.json
#
# It repays what is done and said to it. Its source is in sample-agents/land-wars/diplomat.

agon: 1
name: diplomat
game: land-wars
component: ../../guests/diplomat.wasm
outputs:
  orders: {}
  memory: {} # for each opponent, its goodwill and its betrayals
