# A Land Wars series. Every key but the first three may be left out, and then is as it stands here.
# `agon schema league` prints a JSON Schema for editors. Restart `agon serve` after a change.

agon: 1
name: league
game: land-wars

# The language models, each under the name that it plays by. The first six that are verified make the
# first roster, and the rest are the pool. Rotation needs two in the pool. Scripted agents can enter
# too, with `agon league add`.
models:
  # hosted:
  #   url: https://api.openai.com/v1 # any OpenAI-compatible base URL
  #   model: gpt-4.1-mini # the endpoint's own id; once it has played, another needs a new name
  #   key_env: OPENAI_API_KEY # the variable that holds the key, never the key itself
  #   tokens_per_game: 600000 # and every other key of an `--llms` file
  # local:
  #   url: http://127.0.0.1:8081/v1
  #   model: my-local-model

time_zone: Australia/Perth
series:
  schedule: daily # or `continuous`: as fast as possible
  starts: "06:00"
  round_minutes: 30 # a game has 12 rounds
  # return_after: 7 # games until an eliminated model is back in the pool; omitted: never
  token_budget: 50000000 # for the whole series; no game begins that could pass it
  uploads_may_ask: false # whether contestants' uploads may use the models, at your cost

# No game begins outside these times. A date alone is that day's start for `opens`, and its end for
# `closes`.
# opens: 2030-03-01
# closes: 2030-03-31

# The first game pins this for the season, with Agon's own rules and metering.
classes: [open]

signup: invitation # or `open`; or `closed`, where only the organizer makes owners
pseudonyms: false # whether owners see each other by made-up names
members_only: false # whether the games need a token
log_days: 14 # how long the agents' logs are kept
