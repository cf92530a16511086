# yaml-language-server: $schema=../agent.schema.json
#
# It only defends. Its source is in sample-agents/land-wars/turtle.

agon: 1
name: turtle
game: land-wars
component: ../../guests/turtle.wasm
