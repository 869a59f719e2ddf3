import { ancestors, programOf, readProcessFile } from "../../base/processes";
import type { Desktop } from "../desktop";
import type { Window } from "../model";
import { Tmux, type TmuxClient } from "./tmux";

interface Ancestor {
  pid: number;
  /** The app id that its windows are likely to have. */
  name: string;
}

function named(pid: number): Ancestor {
  const chosen = /\0(?:--app-id|--class)[=\0]([^\0]+)/.exec(readProcessFile(pid, "cmdline") ?? "")?.[1];
  return { pid, name: chosen ?? programOf(pid) };
}

/** Knows the window in which a process runs: that of its nearest ancestor that has any. */
export class Lineage {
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

/** Knows the windows that show the agent: the one it runs in, or those attached to its tmux session. */
class Host {
  readonly own: Lineage;
  private readonly tmux: Tmux | undefined;
  private readonly attached = new Map<number, Lineage>();

  constructor() {
    const line = ancestors();
    this.own = new Lineage(line.map(named));
    this.tmux = Tmux.among(line);
  }

  /** The hosts among `candidates`. tmux is asked afresh only about a window that is known to hold one of its clients. */
  among(all: readonly Window[], candidates = all): Window[] {
    const own = this.own.among(all);
    const hostsWith = (clients: readonly TmuxClient[]): Window[] => {
      const hosts = [...own, ...clients.flatMap(({ pid }) => this.lineageOf(pid).among(all))];
      return candidates.filter(({ id }) => hosts.some((host) => host.id === id));
    };
    const possible = hostsWith(this.tmux?.clients() ?? []);
    if (!this.tmux || possible.length === 0) return possible;
    return hostsWith(this.tmux.ask().filter(({ showsAgent }) => showsAgent));
  }

  private lineageOf(client: number): Lineage {
    const lineage = this.attached.get(client) ?? new Lineage(ancestors(client).map(named));
    this.attached.set(client, lineage);
    return lineage;
  }
}

const createHost = (): Host => new Host();

export function hostsAmong(desktop: Desktop, all: readonly Window[], candidates = all): Window[] {
  return desktop.once(createHost).among(all, candidates);
}

export function isHost(desktop: Desktop, window: Window, all: readonly Window[]): boolean {
  return hostsAmong(desktop, all, [window]).length > 0;
}

export function runsUnder(desktop: Desktop, window: Window): boolean {
  return desktop.once(createHost).own.dependsOn(window);
}

/** Call on reaching a desktop, so that no window opened from then on is taken for the host. */
export async function noteHost(desktop: Desktop): Promise<void> {
  hostsAmong(desktop, await desktop.compositor.windows(), []);
}
