# yaml-language-server: $schema=llms.schema.json
#
# Language models, for `--llms FILE`. Only those that a match names need their keys set.
#
#   agon match land-wars builtin:llm=hosted builtin:llm=local builtin:diplomat builtin:diplomat \
#     builtin:expander builtin:turtle --llms llms.yaml --logs logs --out game.replay

hosted:
  url: https://api.openai.com/v1 # any OpenAI-compatible base URL
  model: gpt-4.1-mini # the endpoint's own id
  key_env: OPENAI_API_KEY # the variable that holds the key, never the key itself
  # The rest is optional, and these are the defaults.
  tokens_per_turn: 100000 # for one seat, prompts and replies together
  tokens_per_game: 600000
  tokens_per_reply: 8192 # reasoning included
  sampling: {} # such as {temperature: 0.7}; it is public
  structured: true # pass on the agent's schema
  attempts: 4
  timeout_s: 180 # for one attempt
  deadline_s: 600 # for all attempts

local:
  url: http://127.0.0.1:8080/v1
  model: my-local-model
