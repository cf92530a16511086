-- Times are milliseconds since 1970. Files are named by their SHA-256.

CREATE TABLE season (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  game TEXT NOT NULL,
  phase TEXT NOT NULL DEFAULT 'open', -- then 'final' and 'closed'
  pin TEXT, -- JSON, from the first match on
  secret TEXT NOT NULL, -- the seeds of grading come from it
  matches INTEGER NOT NULL DEFAULT 0,
  replay_bytes INTEGER NOT NULL DEFAULT 0,
  roster INTEGER NOT NULL DEFAULT 0 -- rises whenever who may play changes
) STRICT;

CREATE TABLE owners (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  key TEXT NOT NULL UNIQUE, -- the name in lower case
  pseudonym TEXT NOT NULL UNIQUE,
  created INTEGER NOT NULL
) STRICT;

CREATE TABLE tokens (
  id INTEGER PRIMARY KEY,
  owner INTEGER NOT NULL REFERENCES owners,
  hash TEXT NOT NULL UNIQUE,
  organizer INTEGER NOT NULL,
  created INTEGER NOT NULL,
  revoked INTEGER
) STRICT;
CREATE INDEX tokens_by_owner ON tokens (owner);

CREATE TABLE invitations (hash TEXT PRIMARY KEY, expires INTEGER NOT NULL) STRICT;

CREATE TABLE entries (
  id INTEGER PRIMARY KEY,
  owner INTEGER NOT NULL REFERENCES owners,
  name TEXT NOT NULL,
  -- The rest follows from the matches, and `audit` works it out again.
  record TEXT,
  final_elo REAL,
  final_error REAL,
  final_games INTEGER,
  UNIQUE (owner, name)
) STRICT;

CREATE TABLE versions (
  id INTEGER PRIMARY KEY,
  owner INTEGER NOT NULL REFERENCES owners,
  entry INTEGER REFERENCES entries, -- known once its manifest has been read
  number INTEGER,
  state TEXT NOT NULL,
  class TEXT NOT NULL,
  bundle TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  hash TEXT, -- the agent's, as in a replay; only if it was admitted
  submitted INTEGER NOT NULL,
  withdrawn INTEGER,
  attempts INTEGER NOT NULL DEFAULT 0,
  report TEXT
) STRICT;
CREATE INDEX versions_by_owner ON versions (owner, submitted);
CREATE INDEX versions_by_entry ON versions (entry);
CREATE INDEX versions_by_state ON versions (state);
CREATE UNIQUE INDEX one_active_version ON versions (entry) WHERE state = 'active';

-- Matches that are due, under way or parked. A row leaves when its match is recorded.
CREATE TABLE queue (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  stage TEXT NOT NULL, -- 'ladder' or 'final'
  seed TEXT NOT NULL,
  board TEXT, -- the map's name
  map TEXT, -- its file
  versions TEXT NOT NULL, -- JSON, by seat
  attempts INTEGER NOT NULL DEFAULT 0,
  parked INTEGER NOT NULL DEFAULT 0,
  failure TEXT
) STRICT;
CREATE INDEX queue_by_parked ON queue (parked);

-- In the order in which they were rated.
CREATE TABLE matches (
  id INTEGER PRIMARY KEY,
  job INTEGER NOT NULL UNIQUE,
  stage TEXT NOT NULL,
  played INTEGER NOT NULL,
  board TEXT,
  rounds INTEGER NOT NULL,
  ending TEXT NOT NULL,
  digest TEXT NOT NULL,
  replay TEXT NOT NULL
) STRICT;

CREATE TABLE seats (
  match INTEGER NOT NULL REFERENCES matches,
  seat INTEGER NOT NULL,
  entry INTEGER NOT NULL,
  version INTEGER NOT NULL,
  standing TEXT NOT NULL, -- JSON, as in the replay
  mean REAL NOT NULL, -- the entry's skill afterwards
  uncertainty REAL NOT NULL,
  PRIMARY KEY (match, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_by_entry ON seats (entry, match);

-- What each version's seats have cost, for the estimate of a final.
CREATE TABLE costs (version INTEGER PRIMARY KEY, games INTEGER NOT NULL, seconds REAL NOT NULL) STRICT;

CREATE TABLE logs (
  match INTEGER NOT NULL,
  seat INTEGER NOT NULL,
  played INTEGER NOT NULL,
  lines TEXT NOT NULL,
  UNIQUE (match, seat)
) STRICT;
CREATE INDEX logs_by_age ON logs (played);
