# A league. Every key but the first three may be left out, and then is as it stands here.
# `agon schema league` prints a JSON Schema for editors. Restart `agon serve` after a change.

agon: 1
name: league
game: ants
# options: {size: 30} # the game's own

# The first match pins `game`, `options`, `classes`, `turns` and `limits` for the season, with Agon's
# own rules and metering. Everything else may change at any time.

# The classes that an entry may choose. The first is the default. All play one ladder, each under
# its own limits, and each class has ratings of its own too.
classes: [open, middle, feather]
# class_file: classes.yaml # your own classes, in this folder

# turns: 1000 # the limit on a match's turns; omitted: the game's own

limits:
  # fuel: 2000000000 # for each turn, in place of each class's
  # deadline_ms: 1000
  match_fuel: 4000000000000 # for all of a seat's turns; `$limits.turn_ms` falls as it runs short
  match_cpu_s: 900 # past this, a seat's turns are timeouts

# Map files, or folders of them, in this folder. With none, each match's seed makes a new board, for
# one of these numbers of seats. Only what the field has owners enough to fill is played.
maps: []
# seats: [2, 3, 4]

# Uploads are taken between these times. After `closes`, the final is played. A date alone is that
# day's start for `opens`, and its end for `closes`.
time_zone: UTC
# opens: 2030-03-01
# closes: 2030-05-01 18:00
final_games: 100 # for each entry, at least

signup: invitation # or `open`; or `closed`, where only the organizer makes owners
pseudonyms: false # whether owners see each other by made-up names
members_only: false # whether standings, matches and replays need a token

quotas:
  owners: 10000
  entries: 3 # active ones, for each owner
  uploads_per_day: 50 # for each owner
  storage: 1 GiB # for all of one owner's bundles
  matches_per_day: 50000 # bounds how fast the folder grows under `agon serve`
  requests_per_second: 50 # for each owner or address, in bursts of ten times that
  compile_cpu_s: 120 # for compiling one upload
  compile_ram: 2 GiB

fleet: # for `agon serve --nats`
  recheck: 0.05 # the share of matches that a second worker plays again
  patience_s: 30 # how long a worker may be silent before its match goes to another

log_days: 14 # how long the agents' logs are kept
