// What the server sends to the site.

interface Session {
  owner: Owner | null;
  organizer: boolean;
  /** Null for a stranger at a members-only league. */
  league: About | null;
  signup: "open" | "invitation" | "closed";
  pseudonyms: boolean;
  /** Whether it is a series, and not a ladder. */
  series: boolean;
}

/** What a page is given: the session, and the numbers in its path. */
type Visit = Omit<Session, "league"> & { league: About; ids: string[] };

interface About {
  name: string;
  game: string;
  component: string | null;
  options: Record<string, string>;
  phase: "upcoming" | "open" | "final" | "closed";
  opens: string | null;
  closes: string | null;
  turns: number | null;
  default_class: string;
  classes: Record<string, Limits>;
  maps: string[];
  matches: number;
}

interface Limits {
  size: number;
  fuel: number;
  deadline_ms: number;
  ram: number;
  memory: { base: number; per_cell: number; per_ant: number };
  match_fuel?: number;
}

interface Owner {
  id: number;
  name: string;
  pseudonym: string;
  tokens: { id: number; organizer: boolean; created: string; revoked: string | null }[];
}

interface Page<Item> {
  items: Item[];
  next: number | null;
}

interface Standing {
  rank: number;
  entry: number;
  name: string;
  owner: string;
  class: string;
  rating: number;
  mean: number;
  uncertainty: number;
  games: number;
}

interface Standings {
  phase: About["phase"];
  matches: number;
  standings: Standing[];
}

interface Listed {
  id: number;
  stage: string;
  played: string;
  map: string | null;
  rounds: number;
  end: string;
  digest: string;
  seats: (Result & { entry: number; name: string; owner: string; class: string })[];
}

interface Version {
  id: number;
  entry: number | null;
  number: number | null;
  owner: string;
  state: "testing" | "active" | "superseded" | "withdrawn" | "rejected";
  class: string;
  submitted: string;
  report?: Admission | null;
}

interface Finding {
  code: string;
  place: string;
  cause: string;
  fix: string;
  log?: string;
}

interface Admission {
  admitted: boolean;
  name: string | null;
  problems: Finding[];
  warnings: Finding[];
  headroom: { limit: string; used: number; allowed: number; place: string }[];
  turns_stood: number;
}

interface Past {
  privy: boolean;
  ratings: [number, number, number][];
  matches: number;
  generated: number;
  fallbacks: Record<string, number>;
  opponents: { entry: number; name: string; owner: string; results: [number, number, number] }[];
}

interface Model {
  entry: number;
  name: string;
  verified: boolean;
  available: boolean;
}

interface Substitution {
  out: string;
  in: string;
  reason: string;
}

interface SeriesGame {
  game: number;
  opened: string;
  rounds: number;
  next_round: string | null;
  match: number | null;
  roster: string[];
  immune: string | null;
  substitutions: Substitution[];
  seed_hash: string;
  qualified: boolean | null;
  ranking: string[] | null;
  eliminated: string | null;
  joined: string | null;
  paused: boolean;
  drawn_from: string[];
}

interface Series {
  roster: Model[];
  immune: string | null;
  pool: Model[];
  eliminated: Model[];
  pending_substitutions: Substitution[];
  game: SeriesGame | null;
  next_opens: string | null;
  stopped: boolean;
}
