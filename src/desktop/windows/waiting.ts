import { Failure } from "../../base/failure";
import { type Window, windowText } from "../model";
import { watchUntil } from "../watch";
import { type Scope, stillOpen } from "./confirm";
import { hostsAmong } from "./host";
import { includesText, matchingWindows, namesWindow, selectWindow, type WindowTarget, windowsText } from "./targets";

export interface WindowWait extends WindowTarget {
  until: "open" | "close" | "title";
  title?: string;
  timeoutMs: number;
}

interface Awaited {
  holds(now: Window[]): boolean;
  /** What to say when it holds, and when it does not. */
  met(now: Window[]): string;
  unmet(now: Window[]): string;
}

/** Running out of time is an ordinary result, which begins as that of the wait for text does. */
export async function waitForWindow(scope: Scope, wait: WindowWait): Promise<string> {
  const { desktop, signal } = scope;
  const { until, timeoutMs } = wait;
  const read = (): Promise<Window[]> => desktop.compositor.windows();
  const { holds, met, unmet } = { open: opening, close: closing, title: titling }[until](scope, await read(), wait);
  const { held, state } = await watchUntil(desktop.compositor, { read, holds, timeoutMs, signal });
  return held ? met(state) : `no match after ${timeoutMs} ms: ${unmet(state)}`;
}

function hasTitle(window: Window, { title }: WindowWait): boolean {
  return title === undefined || includesText(window.title, title);
}

/** An agent's terminal often has its task for a title, which names the awaited window. So only an id finds it. */
function finder({ desktop }: Scope, start: Window[], wait: WindowWait): (all: Window[]) => Window[] {
  const hosts = wait.window_id === undefined ? hostsAmong(desktop, start).map(({ id }) => id) : [];
  return (all) =>
    (namesWindow(wait) ? matchingWindows(desktop, all, wait) : all).filter(
      (window) => hasTitle(window, wait) && !hosts.includes(window.id),
    );
}

function opening(scope: Scope, start: Window[], wait: WindowWait): Awaited {
  const find = finder(scope, start, wait);
  const old = new Set(start.map(({ id }) => id));
  const anyNew = !namesWindow(wait) && wait.title === undefined;
  const found = (now: Window[]): Window[] => find(now).filter(({ id }) => !(anyNew && old.has(id)));
  return {
    holds: (now) => found(now).length > 0,
    met: (now) => `${found(now).every(({ id }) => old.has(id)) ? "open" : "opened"}: ${windowsText(found(now))}.`,
    unmet: (now) => `no ${anyNew ? "new" : "such"} window is open. Open windows: ${windowsText(now)}.`,
  };
}

/** The windows are chosen once, since one that takes another title has not closed. */
function closing(scope: Scope, start: Window[], wait: WindowWait): Awaited {
  if (!namesWindow(wait) && wait.title === undefined) {
    throw new Failure("Give window_id, match or title for the window that is to close.");
  }
  const meant = finder(scope, start, wait)(start);
  const ids = new Set(meant.map(({ id }) => id));
  const left = (now: Window[]): Window[] => now.filter(({ id }) => ids.has(id));
  return {
    holds: (now) => left(now).length === 0,
    met: () => (meant.length > 0 ? `closed: ${windowsText(meant)}.` : "closed: no such window was open."),
    unmet: (now) => `still open: ${windowsText(left(now))}.`,
  };
}

function titling({ desktop }: Scope, start: Window[], wait: WindowWait): Awaited {
  const window = selectWindow(desktop, start, wait);
  const current = (now: Window[]): Window => stillOpen(now, window);
  return {
    holds: (now) => (wait.title === undefined ? current(now).title !== window.title : hasTitle(current(now), wait)),
    met: (now) => `titled: ${windowText(current(now))}.`,
    unmet: (now) => `it is still ${windowText(current(now))}.`,
  };
}
