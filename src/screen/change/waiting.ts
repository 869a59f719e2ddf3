import { boxText } from "../../base/geometry";
import type { Result } from "../../base/reply";
import type { Desktop } from "../../desktop/desktop";
import { scaleOf } from "../../wayland/outputs";
import { type AreaRequest, resolveArea } from "../area";
import { AreaWatch } from "../capture";
import { densityOf } from "../compose";
import { showCapture } from "../screenshot";
import { lastSeen, markSeen } from "../seen";
import { type Change, Watcher } from "./settle";

export const NO_CHANGE = "no change";

const KINDS: Record<Change["kind"], string> = {
  lasting: "",
  undone: " It has changed back since.",
  animation: " That is only a small animation such as a spinner, which goes on.",
};

export function watcherOf(watch: AreaWatch): Watcher {
  const frames = { next: async (ms: number) => (await watch.next(ms))?.picture, now: () => performance.now() };
  return new Watcher(frames, watch.latest.picture);
}

/** Waits until an area differs from the agent's last picture of it, or from how it is now when there is none. */
export async function waitForChange(
  desktop: Desktop,
  request: AreaRequest,
  { timeoutMs, settleMs, signal }: { timeoutMs: number; settleMs: number; signal: AbortSignal },
): Promise<Result> {
  const { key, label, window, outputs } = await resolveArea(desktop, request);
  const seen = lastSeen(desktop, key);
  // Across outputs of mixed scale, the last picture may have been taken at the lowest.
  const coarse = seen && densityOf(seen.picture) < Math.max(...outputs.map(scaleOf)) - 0.05;
  using watch = await AreaWatch.open(desktop, request, { signal, coarse });
  const baseline = seen ?? watch.latest;
  if (!seen) markSeen(desktop, baseline);
  let change: Change | undefined;
  try {
    change = await watcherOf(watch).change(baseline.picture, settleMs, timeoutMs);
  } catch (error) {
    if (!window || signal.aborted || (await desktop.compositor.windows()).some(({ id }) => id === window.id))
      throw error;
    return { text: `changed: ${label} has closed.` };
  }
  if (!change) {
    const since = seen ? `your last picture of it, at ${seen.at.toISOString()}` : "this call began";
    return { text: `${NO_CHANGE}: after ${timeoutMs} ms, nothing has changed in ${label} since ${since}.` };
  }
  const { box, kind, afterMs, settledAfterMs } = change;
  const end =
    settledAfterMs === undefined ? "not settled by the deadline" : `settled after ${Math.round(settledAfterMs)} ms`;
  const shown = await showCapture(desktop, watch.latest);
  return {
    ...shown,
    text: `changed: ${boxText(box)} after ${Math.round(afterMs)} ms, ${end}.${KINDS[kind]}\n${shown.text}`,
  };
}
