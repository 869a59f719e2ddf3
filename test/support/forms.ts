import { join } from "node:path";
import { connect, ROOT } from "./client";
import { startDesktop } from "./desktop";
import { openWindow, textOf, uniqueName } from "./programs";
import { until } from "./until";

/** A desktop and a client that last until the calling file's tests have run. */
export async function desktopForFile(options = {}) {
  const { afterAll } = await import("bun:test");
  const desktop = await startDesktop(options);
  const client = await connect(desktop.env);
  afterAll(() => client.close().finally(() => desktop.stop()));
  return { desktop, client };
}

/** Runs `argv` with its output kept, so that `printed()` gives what it has written so far. */
export async function openPrinting(desktop, client, argv) {
  const path = join(desktop.home, uniqueName("printed"));
  const window = await openWindow(desktop, client, [
    "sh",
    "-c",
    `echo $$ > ${path}.pid; exec "$@" > ${path}`,
    "sh",
    ...argv,
  ]);
  return { ...window, pid: Number(textOf(`${path}.pid`)), printed: () => textOf(path) };
}

/** The form of test/programs in "gtk3", "gtk4" or "qt". `state()` is what the program itself holds. */
export async function openForm(desktop, client, toolkit, options = [], env = []) {
  const [script, ...args] = toolkit === "qt" ? ["qt-form.py"] : ["gtk-form.py", toolkit.slice(3)];
  const window = await openPrinting(desktop, client, [
    ...["env", "GSK_RENDERER=cairo", "QT_QPA_PLATFORM=wayland", ...env],
    ...["/usr/bin/python3", join(ROOT, "test/programs", script), ...args, ...options],
  ]);
  return {
    ...window,
    state: () => JSON.parse(window.printed().trim().split("\n").at(-1)),
    async [Symbol.asyncDispose]() {
      process.kill(window.pid, "SIGKILL");
      await until(async () => !(await client.json("list_windows")).some(({ id }) => id === window.id));
    },
  };
}

/** The reference and point on the first (or `nth`) line of an observation that goes on with `start`, as in `button "Save"`. */
export function itemIn(text, start, nth = 0) {
  let skip = nth;
  for (const [, ref, rest, x, y] of text.matchAll(/^(?:[+~] )?(e\d+) (.*) \((-?\d+), (-?\d+)\)$/gm)) {
    if (rest.startsWith(start) && skip-- === 0) return { ref, x: Number(x), y: Number(y) };
  }
  throw new Error(`No ${start} in:\n${text}`);
}

/** A full observation that lists `start`, once the program has drawn it. */
export function observed(client, start, area = {}) {
  return until(async () => {
    const text = await client.ok("observe", { ...area, full: true });
    return itemIn(text, start) && text;
  });
}

export function step(tool, input) {
  return { tool, arguments: input };
}
