# yaml-language-server: $schema=../agent.schema.json
#
# The shortest manifest. The component is a plain `main`: it reads the observation on stdin and ends
# stdout with {"orders": [...]}. Its source is in sample-agents/ants/random.

agon: 1 # the manifest format
name: random
game: ants
component: ../../guests/random.wasm # relative to this file
