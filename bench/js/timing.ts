/**
 * The best time of some work, in milliseconds, over rounds that take about `span` in all.
 * `prepare` runs before each round, and is not timed.
 */
export function best(work: () => unknown, prepare?: () => void, span = 200): number {
  const began = performance.now();
  let least = Infinity;
  for (let round = 0; round < 2 || performance.now() - began < span; round++) {
    prepare?.();
    const start = performance.now();
    work();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

/** The least result of each timing. They take turns, so that a slow spell of the machine favours none. */
export function inTurns(timings: (() => number)[], turns = 3): number[] {
  const all = Array.from({ length: turns }, () => timings.map((timing) => timing()));
  return timings.map((_, at) => Math.min(...all.map((turn) => turn[at] ?? NaN)));
}

/** The geometric mean of each column. */
export function columnMeans(rows: number[][]): number[] {
  const logs = (column: number) => rows.reduce((sum, row) => sum + Math.log(row[column] ?? NaN), 0);
  return (rows[0] ?? []).map((_, column) => Math.exp(logs(column) / rows.length));
}

/** Prints a Markdown table's head. */
export function printHead(...titles: string[]): void {
  console.log(`\n| ${titles.join(" | ")} |\n| --- |${" ---: |".repeat(titles.length - 1)}`);
}

export function printRow(name: string, figures: (number | "")[]): void {
  const shown = figures.map((figure) => figure && Number(figure.toPrecision(3)));
  console.log(`| ${name} | ${shown.join(" | ")} |`);
}
