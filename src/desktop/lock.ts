import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { environmentOf, programOf } from "../base/processes";
import type { Desktop } from "./desktop";
import type { Window } from "./model";

const LOCKERS = ["swaylock", "hyprlock", "gtklock", "waylock"];

/** True only on evidence: Umbriel and sway do not report a lock, so we look for a locker, and ask Noctalia. */
export async function knownLocked(desktop: Desktop, windows: readonly Window[]): Promise<boolean> {
  const reported = await desktop.compositor.locked();
  if (reported !== undefined) return reported;
  // No window has the keyboard under a lock, which spares the search nearly always.
  if (windows.some(({ hasKeyboard }) => hasKeyboard)) return false;
  return lockerRuns(desktop) || (await shellIsLocked(desktop).catch(() => false));
}

async function shellIsLocked({ env }: Desktop): Promise<boolean> {
  const { findNoctalia } = await import("../services/noctalia");
  const shell = await findNoctalia({ env, signal: new AbortController().signal });
  return (await shell?.lock?.read()) === true;
}

function lockerRuns({ env }: Desktop): boolean {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && LOCKERS.includes(programOf(pid)))
    .some((pid) => {
      const theirs = environmentOf(pid);
      const sameDisplay = basename(theirs.WAYLAND_DISPLAY ?? "") === basename(env.WAYLAND_DISPLAY ?? "");
      return sameDisplay && theirs.XDG_RUNTIME_DIR === env.XDG_RUNTIME_DIR;
    });
}
