-- The Land Wars series. Models are named by their entries' names, which are unique in a series.

ALTER TABLE season ADD COLUMN lineup TEXT; -- JSON: the roster, immunity and who is out
ALTER TABLE season ADD COLUMN next_opens INTEGER;
ALTER TABLE season ADD COLUMN tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE season ADD COLUMN standstill TEXT; -- why no game can begin

-- The endpoint's id for each name that has played.
CREATE TABLE models (name TEXT PRIMARY KEY, model TEXT NOT NULL) STRICT;

-- The last time that each version was asked for a sheet.
CREATE TABLE probes (
  version INTEGER PRIMARY KEY REFERENCES versions,
  count INTEGER NOT NULL,
  game INTEGER NOT NULL, -- the one that was next
  at INTEGER NOT NULL,
  verified INTEGER NOT NULL, -- whether any has passed
  failure TEXT
) STRICT;

CREATE TABLE games (
  number INTEGER PRIMARY KEY,
  opened INTEGER NOT NULL,
  round_ms INTEGER, -- null if it has no schedule
  versions TEXT NOT NULL, -- JSON, by seat
  rounds INTEGER NOT NULL DEFAULT 0, -- those that are published
  match INTEGER UNIQUE REFERENCES matches, -- once it has ended
  history TEXT NOT NULL, -- JSON
  unfinished BLOB -- the replay so far, which holds the seed
) STRICT;

CREATE TABLE hidden (
  game INTEGER NOT NULL REFERENCES games,
  slot INTEGER NOT NULL, -- the turn, counting from 0
  text INTEGER NOT NULL, -- 0 for the strategy, and then each message
  PRIMARY KEY (game, slot, text)
) STRICT, WITHOUT ROWID;
