import { readFileSync } from "node:fs";
import type { Desktop } from "./desktop";
import type { Window } from "./model";

/** The processes above `pid`, nearest first, without init. */
export function ancestorsOf(pid: number): number[] {
  const ancestors: number[] = [];
  for (let parent = parentOf(pid); parent > 1; parent = parentOf(parent)) ancestors.push(parent);
  return ancestors;
}

function parentOf(pid: number): number {
  try {
    return Number(/^PPid:\s*(\d+)$/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  } catch {
    return 0; // It has exited, or /proc hides other users' processes.
  }
}

/** Knows the window in which the agent runs: that of the nearest ancestor process that has any. */
export class Host {
  private ids = new Set<string>();

  constructor(private readonly ancestors: readonly number[]) {}

  /**
   * The host among `all` the desktop's windows. A single-instance terminal does not tell which of its windows is
   * ours, so each one that it had when first seen counts, and those it opens later do not.
   */
  among(all: readonly Window[]): Window[] {
    const known = all.filter(({ id }) => this.ids.has(id));
    if (known.length > 0) return known;
    const owners = new Set(all.map(({ pid }) => pid));
    const nearest = this.ancestors.find((pid) => owners.has(pid));
    const found = nearest === undefined ? [] : all.filter(({ pid }) => pid === nearest);
    this.ids = new Set(found.map(({ id }) => id));
    return found;
  }

  /** Whether the agent runs under this window's process. */
  dependsOn({ pid }: Window): boolean {
    return pid !== undefined && this.ancestors.includes(pid);
  }
}

const createHost = (): Host => new Host(ancestorsOf(process.pid));

export function hostOf(desktop: Desktop): Host {
  return desktop.once(createHost);
}

export function isHost(desktop: Desktop, window: Window, all: readonly Window[]): boolean {
  return hostOf(desktop)
    .among(all)
    .some(({ id }) => id === window.id);
}

/** Call on reaching a desktop, so that no window opened from then on is taken for the host. */
export async function noteHost(desktop: Desktop): Promise<void> {
  hostOf(desktop).among(await desktop.compositor.windows());
}
