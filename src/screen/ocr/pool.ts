import { availableParallelism } from "node:os";
import { withDeadline } from "../../base/deadline";
import { Failure } from "../../base/failure";
import { Semaphore } from "../../base/semaphore";
import type { Jobs, Outcome } from "./worker";

type Input<Job extends keyof Jobs> = Parameters<Jobs[Job]>[0];
type Output<Job extends keyof Jobs> = { [Name in keyof Jobs]: Awaited<ReturnType<Jobs[Name]>> }[Job];

/** Each worker holds its own copy of the model, so memory sets the limit. */
export const WORKERS = Math.min(availableParallelism(), 3);
export const IDLE_MS = 120_000;
const JOB_LIMIT_MS = 20_000;
/** In the executable, entry points are named from src/. */
const ENTRY = Bun.isStandaloneExecutable ? "./screen/ocr/worker.ts" : new URL("./worker.ts", import.meta.url).href;

const turns = new Semaphore(WORKERS);
const idle: Worker[] = [];
let idleTimer: Timer | undefined;

/** Runs one job on a worker thread. Workers start when they are needed and end after a while without work. */
export function inWorker<Job extends keyof Jobs>(
  job: Job,
  input: Input<Job>,
  transfer: ArrayBuffer[] = [],
): Promise<Output<Job>> {
  return turns.run(async () => {
    const worker = idle.pop() ?? new Worker(ENTRY, { ref: false });
    const outcome = await ask(worker, job, input, transfer);
    idle.push(worker);
    idleTimer = idleTimer?.refresh() ?? setTimeout(releaseWorkers, IDLE_MS).unref();
    if ("error" in outcome) throw new Failure(outcome.error);
    return outcome.value;
  });
}

export async function releaseWorkers(): Promise<void> {
  await Promise.allSettled(
    idle.splice(0).map(async (worker) => {
      await ask(worker, "close", undefined, []);
      worker.terminate();
    }),
  );
}

/** A worker that fails or overruns is ended, and the next job starts another. */
async function ask<Job extends keyof Jobs>(
  worker: Worker,
  job: Job,
  input: Input<Job>,
  transfer: ArrayBuffer[],
): Promise<Outcome<Output<Job>>> {
  const { promise, resolve, reject } = Promise.withResolvers<Outcome<Output<Job>>>();
  worker.onmessage = ({ data }): void => resolve(data);
  worker.onerror = ({ message }): void => reject(new Failure(`Text recognition failed: ${message}`));
  try {
    worker.postMessage({ job, input }, transfer);
    return await withDeadline(
      promise,
      JOB_LIMIT_MS,
      "Text recognition took too long and was stopped. Try a smaller area.",
    );
  } catch (error) {
    worker.terminate();
    throw error;
  }
}
