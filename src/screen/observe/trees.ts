import { within } from "../../base/deadline";
import { Failure } from "../../base/failure";
import type { Environment } from "../../base/program";
import type { Desktop } from "../../desktop/desktop";
import type { Window } from "../../desktop/model";
import { isSilence } from "../accessibility/accessible";
import { findRoot } from "../accessibility/roots";
import { type Control, readTree } from "../accessibility/tree";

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

export async function treeOf(
  { env }: Desktop,
  window: Window,
  windows: readonly Window[],
  signal: AbortSignal,
): Promise<WindowTree> {
  return (await within(read(env, window, windows), TREE_LIMIT_MS, signal)) ?? { window, controls: [], gap: "silent" };
}

async function read(env: Environment, window: Window, windows: readonly Window[]): Promise<WindowTree> {
  try {
    const root = await findRoot(env, window, windows);
    if (typeof root === "string") return { window, controls: [], gap: root };
    const { controls, partial, menuIsOpen } = await readTree(root, window.box);
    return { window, controls, menuIsOpen, gap: partial ? "partial" : controls.length === 0 ? "empty" : undefined };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { window, controls: [], gap: isSilence(error) ? "silent" : "unplaced" };
  }
}
