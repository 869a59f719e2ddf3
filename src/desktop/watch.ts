import { within } from "../base/deadline";
import type { Queries } from "./compositor";

export interface Watch<State> {
  read(): Promise<State>;
  holds(state: State): boolean;
  /** Runs once, after subscribing, so that no event is missed. */
  act?(): Promise<unknown>;
  timeoutMs?: number;
  signal?: AbortSignal;
}

const DEFAULT_TIMEOUT_MS = 2000;
const LONGEST_EARLY_PAUSE_MS = 15;

/** Subscribes, acts, then reads until the state holds or the deadline passes. Returns the last state read. */
export async function watchUntil<State>(
  compositor: Pick<Queries, "watch">,
  { read, holds, act, timeoutMs = DEFAULT_TIMEOUT_MS, signal }: Watch<State>,
): Promise<{ held: boolean; state: State }> {
  let changed = Promise.withResolvers<void>();
  using _subscription = await compositor.watch(() => changed.resolve());
  signal?.throwIfAborted();
  await act?.();
  const start = performance.now();
  for (;;) {
    changed = Promise.withResolvers();
    const state = await read();
    const held = holds(state);
    const elapsed = performance.now() - start;
    if (held || elapsed >= timeoutMs) return { held, state };
    await within(changed.promise, Math.min(pauseAfter(elapsed), timeoutMs - elapsed), signal);
  }
}

/** No compositor has an event for a client committing its new size, so we look again, ever more rarely. */
function pauseAfter(elapsedMs: number): number {
  const pause = Math.max(2, elapsedMs / 20);
  return elapsedMs < DEFAULT_TIMEOUT_MS ? Math.min(pause, LONGEST_EARLY_PAUSE_MS) : pause;
}
