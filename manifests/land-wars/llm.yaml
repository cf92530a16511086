# yaml-language-server: $schema=../agent.schema.json
#
# It lets a language model play. `builtin:llm=NAME` sets both `name` and `llm` to NAME. Its source
# and its prompt are in sample-agents/land-wars/llm.

agon: 1
name: llm
game: land-wars
component: ../../guests/llm.wasm
llm: my-model # a name in the `--llms` file; the agent may then answer with `ask`
outputs:
  orders: {}
  memory: {}
