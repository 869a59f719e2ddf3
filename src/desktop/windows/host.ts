import { ancestors, programOf, readProcessFile } from "../../base/processes";
import type { Desktop } from "../desktop";
import type { Window } from "../model";

interface Ancestor {
  pid: number;
  /** The app id that its windows are likely to have. */
  name: string;
}

function named(pid: number): Ancestor {
  const chosen = /\0(?:--app-id|--class)[=\0]([^\0]+)/.exec(readProcessFile(pid, "cmdline") ?? "")?.[1];
  return { pid, name: chosen ?? programOf(pid) };
}

/** Knows the window in which the agent runs: that of the nearest ancestor process that has any. */
export class Host {
  private ids?: Set<string>;

  constructor(private readonly ancestors: readonly Ancestor[]) {}

  /**
   * The host among `all` the desktop's windows. A single-instance terminal does not tell which of its windows is
   * ours, so each one that it had when first seen counts, and those it opens later do not.
   */
  among(all: readonly Window[]): Window[] {
    const known = all.filter(({ id }) => this.ids?.has(id));
    if (known.length > 0) return known;
    // Where the compositor gives no pid, a name is evidence only among the windows that were there before us.
    const owns = (ancestor: Ancestor, { pid, appId }: Window): boolean =>
      pid === undefined ? !this.ids && goesBy(appId, ancestor.name) : pid === ancestor.pid;
    const nearest = this.ancestors.find((ancestor) => all.some((window) => owns(ancestor, window)));
    const found = nearest ? all.filter((window) => owns(nearest, window)) : [];
    this.ids = new Set(found.map(({ id }) => id));
    return found;
  }

  /** Whether the agent runs under this window's process. */
  dependsOn(window: Window): boolean {
    return this.ancestors.some(({ pid }) => pid === window.pid);
  }
}

function goesBy(appId: string, name: string): boolean {
  return name !== "" && `.${appId}`.toLowerCase().endsWith(`.${name.toLowerCase()}`);
}

const createHost = (): Host => new Host(ancestors().map(named));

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
