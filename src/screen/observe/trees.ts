import { sleep, within } from "../../base/deadline";
import { Failure } from "../../base/failure";
import type { Desktop } from "../../desktop/desktop";
import type { Window } from "../../desktop/model";
import { isSilence } from "../accessibility/accessible";
import type { Control } from "../accessibility/nodes";
import { findRoot, type Root } from "../accessibility/roots";
import { readTree } from "../accessibility/tree";

/** Why a window's tree tells less than all, in words for the agent. */
export const GAPS = {
  absent:
    "it has no accessibility tree, so this is OCR alone. Terminals have none; start Chromium and Electron with " +
    "ACCESSIBILITY_ENABLED=1 and --force-renderer-accessibility, Firefox with GNOME_ACCESSIBILITY=1, Qt with " +
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1, and GTK without NO_AT_BRIDGE or GTK_A11Y=none (all need at-spi2-core)",
  empty: "its accessibility tree is empty, so this is OCR alone. Chromium needs --force-renderer-accessibility",
  unplaced: "its accessibility tree could not be matched to the window with certainty, so this is OCR alone",
  silent: "its program does not answer and may be frozen, so this is OCR alone",
  partial: "its accessibility tree is too large to read whole, so the rest is OCR",
} as const;

export interface WindowTree {
  window: Window;
  controls: Control[];
  menuIsOpen?: boolean;
  gap?: keyof typeof GAPS;
}

const TREE_LIMIT_MS = 10_000;
const WAKING_CHECKS = 15;
const WAKING_CHECK_MS = 100;

/** What the last whole reading of a window found. `owner` is its program's bus name. */
interface Reading {
  owner: string;
  bystanders?: Set<string>;
}

/** By window id, and the bus names of the browsers that were asked to wake. */
function createPrograms(): { readings: Map<string, Reading>; woken: Set<string> } {
  return { readings: new Map(), woken: new Set() };
}

/** With `sought`, an object's id, controls that have no bearing on that one may be left out. */
export async function treeOf(
  desktop: Desktop,
  window: Window,
  windows: readonly Window[],
  signal: AbortSignal,
  sought?: string,
): Promise<WindowTree> {
  const tree = await within(read(desktop, window, windows, sought), TREE_LIMIT_MS, signal).catch((error) => {
    if (signal.aborted || !(error instanceof Failure)) throw error;
    return isSilence(error) ? undefined : { window, controls: [], gap: "unplaced" as const };
  });
  return tree ?? { window, controls: [], gap: "silent" };
}

async function read(
  desktop: Desktop,
  window: Window,
  windows: readonly Window[],
  sought?: string,
): Promise<WindowTree> {
  const { readings } = desktop.once(createPrograms);
  for (const known of readings.keys()) if (!windows.some(({ id }) => id === known)) readings.delete(known);
  const last = readings.get(window.id);
  const root = await findRoot(desktop.env, window, windows, last?.owner);
  if (typeof root === "string") return { window, controls: [], gap: root };
  const reading = { ...last, owner: root.frame.owner };
  readings.set(window.id, reading);
  if (root.asleep) return wake(desktop, root, window, windows);
  const unwanted = sought === undefined ? undefined : last?.bystanders?.difference(new Set([sought]));
  const { controls, partial, menuIsOpen, bystanders } = await readTree(root, window.box, unwanted);
  if (!unwanted) reading.bystanders = bystanders;
  return { window, controls, menuIsOpen, gap: partial ? "partial" : controls.length === 0 ? "empty" : undefined };
}

/** Chromium builds its tree once something asks for attributes, as a screen reader does. Some never will: ask once. */
async function wake(
  desktop: Desktop,
  { frame }: Root,
  window: Window,
  windows: readonly Window[],
): Promise<WindowTree> {
  const { woken } = desktop.once(createPrograms);
  let tree: WindowTree = { window, controls: [], gap: "empty" };
  if (woken.has(frame.owner)) return tree;
  woken.add(frame.owner);
  await frame.attributes();
  for (let check = 0; check < WAKING_CHECKS && !tree.controls.some(({ page }) => page); check++) {
    await sleep(WAKING_CHECK_MS);
    tree = await read(desktop, window, windows);
  }
  return tree;
}
