import { closeSync, openSync } from "node:fs";
import { tryLock } from "../../native/libc";
import { sleep } from "../base/deadline";
import { Failure } from "../base/failure";
import { activityOn } from "../wayland/activity";
import type { Desktop } from "./desktop";

const LOCK_LIMIT_MS = 45_000;
const LOCK_RETRY_MS = 5;
/** Input that is over sooner is not watched, and the key with which the person approved the call has come up by then. */
const TAKEOVER_GRACE_MS = 300;

/** Servers that share a desktop take turns too. The lock is on the runtime folder itself, so no file is left behind. */
export async function lockAgainstOtherServers({ env }: Desktop, signal: AbortSignal): Promise<Disposable> {
  using lock = new DisposableStack();
  const fd = lock.adopt(openSync(env.XDG_RUNTIME_DIR ?? "", "r"), closeSync);
  const deadline = performance.now() + LOCK_LIMIT_MS;
  while (!tryLock(fd)) {
    if (performance.now() > deadline) {
      throw new Failure(
        `Nothing was done: another umbriel-mcp has been using this desktop for ${LOCK_LIMIT_MS / 1000} s.`,
      );
    }
    await sleep(LOCK_RETRY_MS, signal);
  }
  return lock.move();
}

/** Aborts long input when the compositor reports input that was not ours. */
export function stopOnTakeover(desktop: Desktop, controller: AbortController): Disposable {
  const held = new DisposableStack();
  const stop = (): void =>
    controller.abort(new Failure("Stopped: the user is using the mouse or keyboard. Ask before going on."));
  const begin = async (): Promise<void> => {
    const connection = await desktop.wayland();
    if (!held.disposed) held.use(activityOn(connection).watch(stop));
  };
  // A lost connection fails the input itself.
  held.adopt(
    setTimeout(() => begin().catch(() => {}), TAKEOVER_GRACE_MS),
    clearTimeout,
  );
  return held;
}

export async function asOurActivity<T>(desktop: Desktop, work: () => T | Promise<T>): Promise<T> {
  return activityOn(await desktop.wayland()).ours(work);
}
