-- What the organizer should know about the workers: the latest of each kind.

CREATE TABLE alerts (about TEXT PRIMARY KEY, at INTEGER NOT NULL, text TEXT NOT NULL) STRICT;
