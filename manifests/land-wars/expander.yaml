# yaml-language-server: $schema=../agent.schema.json
#
# It takes the cheapest land. Its source is in sample-agents/land-wars/expander.

agon: 1
name: expander
game: land-wars
component: ../../guests/expander.wasm
