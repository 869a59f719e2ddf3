import { within } from "../../base/deadline";
import type { Desktop } from "../../desktop/desktop";
import type { Window } from "../../desktop/model";
import { readScene, shownPart } from "../../desktop/scene";
import type { AreaRequest } from "../area";
import { AreaWatch } from "../capture";
import { watcherOf } from "../change/waiting";
import { programIdle } from "./look";
import { followedArea } from "./observation";

/** A program that takes longer than this to answer was at work, and has yet to draw the result. */
const BUSY_MS = 50;

/**
 * Waits until what a batch acts on has been still for `quietMs`, and goes on to any window that takes the keyboard
 * meanwhile. A film in another window does not hold it up. False when `limitMs` ran out first.
 */
export async function settle(
  desktop: Desktop,
  quietMs: number,
  limitMs: number,
  signal: AbortSignal,
): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  for (let target = await currentTarget(desktop); ; ) {
    using watch = await AreaWatch.open(desktop, target.request, { signal, coarse: true });
    if ((await watcherOf(watch).settle(quietMs, deadline - performance.now())) === undefined) return false;
    const asked = performance.now();
    await within(programIdle(desktop, target.window), deadline - asked, signal);
    const wasBusy = performance.now() - asked > BUSY_MS;
    const before = target;
    target = await currentTarget(desktop);
    if (!wasBusy && before.window?.id === target.window?.id && Bun.deepEquals(before.request, target.request))
      return true;
  }
}

/** A region, since the window may close. */
async function currentTarget(desktop: Desktop): Promise<{ request: AreaRequest; window?: Window }> {
  const { windows, outputs } = await readScene(desktop);
  const window = windows.find(({ hasKeyboard }) => hasKeyboard);
  const followed = followedArea(desktop);
  const isFollowing = followed.output !== undefined || followed.region !== undefined;
  return { window, request: isFollowing ? followed : { region: window && shownPart(window, outputs) } };
}
