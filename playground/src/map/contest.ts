// The inputs of the contest problems that `gridwave judge` knows, told apart by their first lines.

import type { LoadOptions } from "gridwave";
import type { Settings } from "./scene.js";

export interface Contest {
  /** What the page says that it read. */
  note: string;
  /** The cells alone. */
  body: string;
  options: LoadOptions;
  settings: Partial<Settings>;
  /** The number in the cells that distances are measured to. */
  source?: number;
}

const COUNTS_CELLS = "It counts cells, which is one more than the moves.";

export function recognise(text: string): Contest | null {
  const lines = text
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter(Boolean);
  const numbers = (line = "") => (/^\d+(\s+\d+)*$/.test(line) ? line.split(/\s+/).map(Number) : []);
  const [first, second] = [numbers(lines[0]), numbers(lines[1])];
  if (first.length === 1 && second.length === 2) {
    const [cols = 0, rows = 0] = second;
    return counted(first[0] as number, lines.slice(2, 2 + rows), rows, cols);
  }
  return first.length === 2 || first.length === 3 ? sized(first, lines.slice(1)) : null;
}

/** Whether there are so many rows of so many cells, each of which matches. */
function fits(
  body: string[],
  rows: number,
  cols: number,
  cell: RegExp,
  between: RegExp | "",
): boolean {
  const isRow = (cells: string[]) =>
    cells.length === cols && cells.every((each) => cell.test(each));
  return rows > 0 && body.length === rows && body.every((line) => isRow(line.split(between)));
}

function contest(note: string, body: string[], options: LoadOptions, settings: Partial<Settings>) {
  const read = { note: `Read as problem ${note}`, body: body.join("\n"), options };
  return { ...read, settings: { ...settings, moves: 4 } } satisfies Contest;
}

const FIRE: Partial<Settings> = { question: "escape", fireSpeed: 1 };

/** An input that starts with a count, and then its size. */
function counted(count: number, body: string[], rows: number, cols: number): Contest | null {
  if (fits(body, rows, cols, /^[#.@*]$/, "")) {
    const marked = body.map((line) => line.replaceAll("@", "J").replaceAll("*", "F"));
    return contest(
      count > 1 ? "5427: its first case." : "5427.",
      marked,
      { format: "chars" },
      FIRE,
    );
  }
  if (!fits(body, rows, cols, /^[01]$/, /\s+/)) return null;
  const settings = { question: "route", spend: "jumps", budget: count } as const;
  const joined = body.map((line) => line.replace(/\s/g, ""));
  return contest("1600.", joined, { format: "digits", wall: 1 }, settings);
}

/** An input that starts with its size. */
function sized([rows = 0, cols = 0, breaks]: number[], body: string[]): Contest | null {
  if (fits(body, rows, cols, /^[#.JF]$/, "") && body.some((line) => line.includes("J"))) {
    return contest("4179.", body, { format: "chars" }, FIRE);
  }
  if (fits(body, rows, cols, /^[01]$/, "")) {
    // The first cell is always open, which tells a maze's walls from the others'.
    const isMaze = body[0]?.startsWith("1");
    const problem = isMaze ? 2178 : breaks === undefined ? 2206 : 14442;
    const settings = { question: "route", budget: isMaze ? 0 : (breaks ?? 1) } as const;
    const options = { format: "digits", wall: isMaze ? 0 : 1 } as const;
    return contest(`${problem}. ${COUNTS_CELLS}`, body, options, settings);
  }
  if (breaks !== undefined) return null;
  const joined = body.map((line) => line.replaceAll("-1", "3").replace(/\s/g, ""));
  if (fits(body, rows, cols, /^[012]$/, /\s+/) && body.some((line) => line.includes("2"))) {
    return {
      ...contest("14940.", joined, { format: "digits", wall: 0, plain: true }, {}),
      source: 2,
    };
  }
  if (!fits(body, cols, rows, /^(0|-?1)$/, /\s+/)) return null;
  return { ...contest("7576.", joined, { format: "digits", wall: 3, plain: true }, {}), source: 1 };
}
