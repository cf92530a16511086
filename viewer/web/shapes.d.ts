// What the engine sends, and what the viewer's parts ask of each other.

type Child = Node | string | number | null | undefined | false | Child[];

interface Heading<Scenery = any> {
  game: string;
  /** The hash of an organizer's own game. */
  component?: string | null;
  /** What its players call a round. */
  unit: string;
  /** The last position. The opening is 0. */
  last: number;
  names: string[];
  /** Null while the game is under way. */
  result: { end: string; seats: Result[] } | null;
  scenery: Scenery;
  lab?: { name: string; manifest: string; given: boolean; played: boolean[] } | null;
}

interface Result {
  rank: number;
  score: number;
  fuel: number;
  generated: number;
  fallbacks: Record<string, number>;
  forfeited: boolean;
}

/** A page of lines that holds position `from`. With a seat, they are its observations. */
type Source = (seat: number | null, from: number, count?: number) => Promise<{ from: number; lines: string[] }>;

interface Seen {
  /** A seat's observation as JSON, or null if it was sent none. */
  seen: string | null;
  /** In an organizer's own game, the seat's `Sketch` as JSON. */
  sketch: string | null;
}

/** What is on show. */
interface Moment<Frame = any> extends Seen {
  position: number;
  /** From 0 to 1: how much of the move into this position has been played. */
  blend: number;
  frame: Frame;
  /** All that have arrived, by position. */
  frames: Frame[];
  /** Every frame before this one has arrived. */
  arrived: number;
  seat: number | null;
}

interface Panel<Frame = any> {
  name: string;
  node: HTMLElement;
  /** It needs a seat's view. */
  seated?: boolean;
  update(moment: Moment<Frame>): void;
  leave?(): void;
}

interface Mark {
  lane: number;
  seat: number | null;
  /** From 0 to 1, for a bar. Without it the mark is the seat's symbol. */
  weight?: number;
  text: string;
}

/** One game's viewer. */
interface Show<Frame = any> {
  title: string;
  stage: HTMLElement;
  panels: Panel<Frame>[];
  /** The timeline's rows. */
  lanes: string[];
  marks(frame: Frame): Mark[];
  /** Positions a second, at the usual speed. */
  rate: number;
  draw(moment: Moment<Frame>): void;
  /** By key: what it does, and the doing. */
  keys?: Record<string, [string, () => void]>;
}

interface Controls {
  seek(position: number): void;
  look(seat: number | null): void;
  redraw(): void;
}

interface Port {
  name: string;
  json?: string;
  dtype?: string;
  shape?: number[];
  data?: string;
}

interface Call {
  inputs: Port[];
  outputs: Port[];
  orders: string | null;
  fault: { label: string; stage: string; cause: string } | null;
  log: string;
  fuel: number[];
  allowance: number;
  recorded_fuel: number | null;
  difference: string | null;
}

interface LabAnswer {
  mistake?: string;
  reached?: number;
  call?: Call | null;
}

/** What the lab asks a board to show on top of itself. */
interface Overlay {
  position: number;
  seat: number;
  call: Call;
  plane: Plane | null;
}

interface Plane {
  name: string;
  rows: number;
  cols: number;
  values: Float32Array;
}

/** The `picture` of wit/game.wit. */
interface Sketch {
  width: number;
  height: number;
  shapes: Shape[];
  caption: string;
}

type Point = { x: number; y: number };

type Shape = { colour: "ink" | "faint" | { seat: number } | { rgb: number } } & (
  | { kind: "rectangle"; corner: Point; width: number; height: number }
  | { kind: "circle"; centre: Point; radius: number }
  | { kind: "line"; points: Point[]; width: number }
  | { kind: "polygon"; points: Point[] }
  | { kind: "label"; centre: Point; height: number; text: string }
);

interface SketchFrame {
  sketch: Sketch;
  seats: { score: number; is_out: boolean; orders: string | null; fallback: [string, string] | null }[];
}

interface AntsScenery {
  rows: number;
  cols: number;
  water: number[];
}

interface AntsFrame {
  seats: {
    ants: number[];
    fallen: number[];
    kills: number;
    hive: number;
    score: number;
    fuel: number | null;
    fallback?: [string, string];
  }[];
  food: number[];
  hills: [number, number][];
  razed: [number, number, number | null][];
}

interface AntsObservation {
  mine: number[][];
  ids: number[];
  foes: number[][];
  food: number[][];
  hills: number[][];
  water: { rle: number[] };
  vis: { rle: number[] };
}

type Hex = [number, number];

interface WarScenery {
  rounds: number;
  axes: string[];
  immune: number | null;
  needed: { turns: number; rounds: number };
}

interface Land {
  cell: Hex;
  owner: number | null;
  troops: number;
  resource?: boolean;
}

interface Battle {
  seat: number;
  from: Hex;
  to: Hex;
  outcome: string;
  committed: number | null;
  rolls: [number, number] | null;
  defenders: number | null;
  defender: number | null;
}

interface WarSlot {
  turn: number;
  seat: number;
  source: string;
  label: string | null;
  stage: string | null;
  repaired: boolean;
  fuel: number | null;
  exchanges: {
    asked: string;
    returned: string | null;
    finish_reason: string | null;
    tokens: { prompt: number; completion: number } | null;
  }[];
  sheet: {
    objective?: { kind: string; target: number | null };
    reinforce: { cell: Hex; troops: number }[];
    messages?: { to: number; tone: string; text: string; hidden?: boolean }[];
    strategy?: string;
    strategy_hidden?: boolean;
  };
}

interface WarFrame {
  round: number;
  slots: WarSlot[];
  battles: Battle[];
  fortifies: { seat: number; from: Hex; to: Hex; troops: number; cancelled: boolean }[];
  standings: {
    seat: number;
    rank: number;
    cells: number;
    resources?: number;
    troops: number;
    captures?: number;
    draw?: number;
  }[];
  provisional: boolean;
  board: Land[];
  record: { n: number; halves: [number, number]; enough: boolean; means: (number[] | null)[] }[];
  gate: boolean;
}
