import { Failure } from "../../base/failure";
import { type Result, verdict } from "../../base/reply";
import type { Desktop } from "../desktop";
import { type Window, windowText } from "../model";
import { type Watch, watchUntil } from "../watch";

/** Where a call works, and what stops it. */
export interface Scope {
  desktop: Desktop;
  signal: AbortSignal;
}

export interface Change<State> extends Omit<Watch<State>, "signal"> {
  subject: string;
  before: State;
  /** The measured state, to follow "was" and "now". */
  describe(state: State): string;
  /** What to try when the state does not come about. */
  hint: string;
  /** Acts even if `before` holds, because `holds` does not see all of the effect. */
  always?: boolean;
}

/** Makes a change once, unless it already holds, and gives the verdict with what was measured before and after. */
export async function confirm<State>({ desktop, signal }: Scope, change: Change<State>): Promise<Result> {
  const { subject, before, describe } = change;
  const was = describe(before);
  const unchanged = verdict("unchanged", `${subject} is already ${was}.`);
  if (!change.always && change.holds(before)) return unchanged;
  const act = (): Promise<unknown> => Promise.try(() => change.act?.()).catch((error) => explain(error, change));
  const { held, state } = await watchUntil(desktop.compositor, { ...change, act, signal });
  const now = describe(state);
  if (held && now === was && change.holds(before)) return unchanged;
  const measured = now === was && !held ? `${subject} is still ${was}.` : `${subject} was ${was}; now ${now}.`;
  return held ? verdict("confirmed", measured) : verdict("not_confirmed", `${measured} ${change.hint}`);
}

/** A change of several steps can fail half way, and the failure must then say how far it got. */
async function explain<State>(error: unknown, { subject, before, describe, read }: Change<State>): Promise<never> {
  if (!(error instanceof Failure)) throw error;
  const now = describe(await read().catch(() => before));
  if (now === describe(before)) throw error;
  throw new Failure(
    `Stopped part way: ${subject} was ${describe(before)}; now ${now}. The next step: ${error.message}`,
  );
}

export function confirmWindow(
  scope: Scope,
  window: Window,
  change: Omit<Change<Window>, "subject" | "before" | "read">,
): Promise<Result> {
  return confirm(scope, { ...change, subject: windowText(window), before: window, read: () => reread(scope, window) });
}

export function stillOpen(all: readonly Window[], window: Window): Window {
  const found = all.find(({ id }) => id === window.id);
  if (!found) throw new Failure(`The call stopped, because ${windowText(window)} has closed.`);
  return found;
}

async function reread({ desktop }: Scope, window: Window): Promise<Window> {
  return stillOpen(await desktop.compositor.windows(), window);
}

/** One step on the way to a change: makes `holds` true of the window, or fails. Returns the window as it then is. */
export async function ensure(
  scope: Scope,
  window: Window,
  wanted: string,
  holds: (window: Window) => boolean,
  act: () => Promise<void>,
): Promise<Window> {
  if (holds(window)) return window;
  const { desktop, signal } = scope;
  const { held, state } = await watchUntil(desktop.compositor, {
    read: () => reread(scope, window),
    holds,
    act,
    signal,
  });
  if (!held) throw new Failure(`${windowText(window)} did not become ${wanted}.`);
  return state;
}
