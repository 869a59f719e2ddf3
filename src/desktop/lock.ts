import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { environmentOf, programOf } from "../base/processes";
import type { Desktop } from "./desktop";
import type { Window } from "./model";

const LOCKERS = ["swaylock", "hyprlock", "gtklock", "waylock"];

/** True only on evidence: Umbriel and sway do not report a lock, and a shell that locks by itself leaves none. */
export async function knownLocked(desktop: Desktop, windows: readonly Window[]): Promise<boolean> {
  const reported = await desktop.compositor.locked();
  // No window has the keyboard under a lock, which spares the search nearly always.
  return reported ?? (!windows.some(({ hasKeyboard }) => hasKeyboard) && lockerRuns(desktop));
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
