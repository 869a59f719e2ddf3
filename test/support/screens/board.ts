import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openFoot, textOf, uniqueName } from "../programs";
import { until } from "../until";

const REPORT_CLICKS = "\x1b[?1000h\x1b[?1006h";
const HIDE_CURSOR = "\x1b[?25l";

/** A foot window that shows what the test prints, and tells which cells were clicked. */
export async function openBoard(desktop, client, options = ["-o", "font=DejaVu Sans Mono:size=11"]) {
  const [shown, received] = [join(desktop.home, uniqueName("shown")), join(desktop.home, uniqueName("clicks"))];
  writeFileSync(shown, REPORT_CLICKS + HIDE_CURSOR);
  const script = `stty -icanon -echo; tail -s 0.05 -c +1 -f ${shown} & exec cat > ${received}`;
  const window = await openFoot(desktop, client, script, { options });
  await until(() => existsSync(received));
  const print = (text) => appendFileSync(shown, text);
  const replies = (pattern) => [...textOf(received).matchAll(pattern)].map((found) => found.slice(1).map(Number));
  return {
    ...window,
    print,
    /** Replaces everything. */
    show: (text) => print(`\x1b[H\x1b[2J${text}`),
    /** Rows and columns count from 0. */
    clicks: () => replies(/\[<0;(\d+);(\d+)M/g).map(([column, row]) => ({ row: row - 1, column: column - 1 })),
    /** In screen units. */
    async cellSize() {
      print("\x1b[18t\x1b[14t");
      const [height, width] = await until(() => replies(/\[4;(\d+);(\d+)t/g).at(-1));
      const [rows, columns] = replies(/\[8;(\d+);(\d+)t/g).at(-1);
      // Some versions of foot answer in buffer pixels.
      const scale = Math.round(width / window.w);
      return { width: width / scale / columns, height: height / scale / rows };
    },
  };
}

/** The screen points in a list of matches. */
export function pointsIn(text) {
  return [...text.matchAll(/^\d+\. ".*?" at \((-?\d+), (-?\d+)\)/gm)].map(([, x, y]) => ({
    x: Number(x),
    y: Number(y),
  }));
}
