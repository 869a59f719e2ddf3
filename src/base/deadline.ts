import { Failure } from "./failure";

/** Settles as `work` does, or with `undefined` after `ms`. Rejects when `signal` aborts. */
export function within<T>(work: Promise<T>, ms: number, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const abort = (): void => finish(() => reject(signal?.reason));
    const timer = setTimeout(() => finish(() => resolve(undefined)), ms);
    function finish(settle: () => void): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      settle();
    }
    work.then(
      (value) => finish(() => resolve(value)),
      (error) => finish(() => reject(error)),
    );
    if (signal?.aborted) abort();
    else signal?.addEventListener("abort", abort);
  });
}

/** Like `within`, but running out of time is a `Failure` with this message. */
export async function withDeadline<T>(work: Promise<T>, ms: number, message: string, signal?: AbortSignal): Promise<T> {
  const finished = await within(
    work.then((value) => ({ value })),
    ms,
    signal,
  );
  if (!finished) throw new Failure(message);
  return finished.value;
}

export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await within(new Promise<never>(() => {}), ms, signal);
}
