// The arguments and the plain results. docs/model.md says what they mean.

/** `[row, col]`, from 0 at the top left. */
export type Cell = readonly [row: number, col: number];

/** A cell of a stack of layers. */
export type StackCell = readonly [layer: number, row: number, col: number];

export type AnyCell = Cell | StackCell;

/**
 * A cell, an array of cells, a mask with a byte for each cell of the map, or `"border"`.
 * A mask and the border pick only their open cells.
 */
export type Places<C extends AnyCell = Cell> = C | readonly C[] | Uint8Array | "border";

/** An array or a typed array. One with a number for each cell is in row order. */
export type Numbers = ArrayLike<number>;

/** A field's values. Walls and unreached cells hold `UNREACHED`, or `Infinity` among floats. */
export type Values = Int32Array | Float64Array;

/** A cell's side, its `[height, width]`, or on a stack its `[depth, height, width]`. */
export type CellSize = number | readonly number[];

export interface LinkOptions {
  /** Whether it leads only from its first cell to its second. */
  oneWay?: boolean;
  /** Whether fire takes it too, as it does by default. */
  fire?: boolean;
}

/** One more move: a stair, a door, a ledge or a teleporter. */
export interface Link<C extends AnyCell = Cell> extends LinkOptions {
  from: C;
  to: C;
  cost: number;
}

/** What every way to make a map takes. */
export interface GridOptions<C extends AnyCell = Cell> {
  cellSize?: CellSize;
  links?: readonly Link<C>[];
  /** Each cell's height, in metres, for `walk` and `maxSlope`. `NaN` is a wall. */
  elevation?: Numbers;
  /** The top edge's latitude, and a cell's height and width, in degrees. Lengths are then metres. */
  degrees?: readonly [top: number, height: number, width: number];
  /** The same for rows of different heights, as on a Mercator map: each row's latitude. */
  latitudes?: Numbers;
  /** With `latitudes`, the degrees of longitude in a cell. */
  longitudeStep?: number;
}

export interface MapOptions<C extends AnyCell = Cell> extends GridOptions<C> {
  /** The values that are walls. In a mask that is 0 by default. */
  wall?: number | readonly number[];
  /** Walls that never break. */
  solid?: Places<C>;
  /** What the map stands for. A plan and ground have 8 moves by default. */
  kind?: "board" | "array" | "image" | "plan" | "ground";
}

export interface WallOptions {
  /** Characters or numbers that are walls, besides the format's own. */
  wall?: string | number | readonly (string | number)[];
  /** The same, for walls that never break. */
  solid?: string | number | readonly (string | number)[];
}

export type TextOptions<C extends AnyCell = Cell> = GridOptions<C> & WallOptions;

/** Makes a stack of so many layers, whose cells are `[layer, row, col]`. */
export interface Layered {
  layers: number;
}

export interface LoadOptions extends WallOptions, Partial<Layered> {
  cellSize?: CellSize;
  /** Reads numbers as costs, where 0 is free ground. */
  costs?: boolean;
  /** Reads all numbers that are no walls as open ground of cost 1, even if they differ. */
  plain?: boolean;
  /** How a text file is stored, such as `windows-1252`. The default is UTF-8. */
  encoding?: string;
  /** Reads numbers as the elevation of a plain map. */
  heights?: boolean;
  /** By default the content decides. */
  format?:
    | "chars"
    | "numbers"
    | "digits"
    | "movingai"
    | "3dmap"
    | "npy"
    | "image"
    | "asc"
    | "geotiff";
  /** In an image, grey below this share of full scale is a wall. It is 0.5 by default. */
  threshold?: number;
  /** The band of a TIFF that has several, from 1. */
  band?: number;
  /** Refuses a larger map. */
  maxCells?: number;
}

/** The cells that a character map marks with `S` or `J`, with `G` or `E`, and with `F`. */
export interface Markers<C extends AnyCell = Cell> {
  start: C[];
  goal: C[];
  fire: C[];
}

export interface MoveOptions {
  /**
   * It is 8 by default on real ground and with `walk`, and else 4. `"any"` is any angle. 6, 18 and 26
   * make voxels of a stack's layers, and the others floors.
   */
  moves?: 4 | 8 | 16 | "any" | 6 | 18 | 26;
  /** Hexagons, whose odd or even rows (r) or columns (q) lie half a cell along. Not with `moves`. */
  hex?: "odd-r" | "even-r" | "odd-q" | "even-q";
  /** A diagonal's length, from 1 to 2. It is √2 by default. */
  diagonal?: number;
  /** When a diagonal may cut a wall's corner. By default it never may. */
  corners?: "never" | "one" | "always";
}

export interface SearchOptions extends MoveOptions {
  /** Prices a move by the mean of both cells (the default), or by the cell entered. */
  costModel?: "mean" | "enter";
  /** Stands in for the map's. */
  cellSize?: CellSize;
  /** Stands in for the map's. */
  elevation?: Numbers;
  /** Turns lengths in metres into seconds of walking on the `elevation`. */
  walk?: "tobler" | "r.walk";
  /** Forbids a move whose rise or fall, over its run, is more than this. */
  maxSlope?: number;
  /** The walker's radius. */
  clearance?: number;
  /** The walker is a square of this many cells a side, named by its top left cell. */
  size?: number;
  /** A blocked place moves to the nearest open cell within this distance. */
  snap?: number;
}

export interface ReachOptions extends SearchOptions {
  /** One number, one for each source, or one for each cell of the map. It is 0 by default. */
  startValues?: number | Numbers;
  /** Whether values are the cost to the sources, as in a field, or from them, as in a range. */
  travel?: "to" | "from";
}

export interface DistanceOptions extends ReachOptions {
  /** Cells past this value are unreached, and are not searched. */
  limit?: number;
  /** By default it is `"int32"` wherever the values are exact integers. */
  dtype?: "int32" | "float64";
  /** An array to write the values to, which saves an allocation. */
  out?: Values;
}

export interface TradeoffOptions<C extends AnyCell = Cell> extends SearchOptions {
  /** The most walls to enter. */
  breaks?: number;
  /** The most knight's jumps to make. */
  jumps?: number;
  /** What a break adds. It is 0 on a plain map, and a cost map has no default. */
  breakCost?: number;
  /** Places that are walls and never break. */
  solid?: Places<C>;
}

export interface RouteOptions<C extends AnyCell = Cell> extends TradeoffOptions<C> {
  /** If no goal can be reached, ends as near to one as possible. A goal may then be a wall. */
  closest?: boolean;
}

export interface SlackOptions<C extends AnyCell = Cell> extends SearchOptions {
  /** Where fires start. */
  fires?: Places<C>;
  /** When they do: one number, or one for each burning cell. It is 0 by default. */
  fireTimes?: number | Numbers;
  /** The hazard is known only up to this time, so every cell counts as reached by then. */
  until?: number;
  /**
   * With `"edge"`, what the map's edge reaches without crossing an exit has no slack, and is in no
   * count. That is the default around a number of `people`.
   */
  outside?: "edge" | "none";
  /** The walker passes no narrower opening. It is 0.4 on the plan of a building, and else 0. */
  minGap?: number;
  /** With none, the walker steps off the map's edge. */
  exits?: Places<C>;
  /** The walker's, in length per unit of time. With `walk`, in metres a second on level ground. */
  speed?: number;
  /** It is 1 by default. */
  fireSpeed?: number;
  /** When each cell burns, by another model. `NaN`, `Infinity` and `UNREACHED` mean never, and `-Infinity` from the start. */
  arrival?: Numbers;
  /** The most walls to enter. */
  breaks?: number;
  /** Places that are walls and never break. */
  solid?: Places<C>;
}

export interface EvacuationOptions<C extends AnyCell = Cell> extends SlackOptions<C> {
  /** When the walker leaves. */
  delay?: number;
  /** A number, spread evenly where there is a way out, or one for each cell. */
  people?: number | Numbers;
}

export interface EscapeOptions<C extends AnyCell = Cell>
  extends Omit<EvacuationOptions<C>, "people"> {
  /** Takes the quickest of the routes with the most time to spare. */
  safest?: boolean;
}

export interface Route<C extends AnyCell = Cell> {
  /** Both ends are included. */
  cells: C[];
  /** The cost of all its moves, break costs included. */
  cost: number;
  /** The walls that it enters, in order. */
  broken: C[];
  /** Each `i` where `cells[i]` to `cells[i + 1]` is a link. */
  links: number[];
  /** How many knight's jumps it makes. */
  jumps: number;
  /** Whether it ends at a goal. Only `closest` gives a route that doesn't. */
  complete: boolean;
}

export interface Reach<C extends AnyCell = Cell> {
  /** The reached cells, in row order. */
  cells: C[];
  /** The value of each. */
  values: Values;
}

export type Escape<C extends AnyCell = Cell> = {
  /** When the walker is in each cell of the route. */
  times: Float64Array;
  /** The walker gets out exactly when the delay is below this. */
  slack: number;
} & (
  | { escaped: true; time: number; route: Route<C> }
  | { escaped: false; time: null; route: null }
);

/** Each array has an item for each cell. The masks hold 1 or 0. */
export interface Evacuation {
  slack: Float64Array;
  /** Use this, and not `delay < slack`, which rounding can tip. */
  safe: Uint8Array;
  /** There is a way out, but not in time. */
  trapped: Uint8Array;
  /** There is no way out, fire or not. */
  sealed: Uint8Array;
  /** These count the `people`, and are null without them. */
  peopleSafe: number | null;
  peopleTrapped: number | null;
  peopleSealed: number | null;
  /** Those whom an array puts in a wall, too near one, or outside. */
  peopleLeftOut: number | null;
}

/** A map as `postMessage` and IndexedDB can copy it. Only `Grid.fromData` should read it. */
export interface GridData {
  version: 1 | 2;
  rows: number;
  cols: number;
  cells: Uint8Array | Float64Array;
  options: object;
}
