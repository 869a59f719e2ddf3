import { within } from "./deadline";
import { messageOf } from "./failure";

const STEP_LIMIT_MS = 10_000;

const steps = new Set<() => unknown>();
let finishing: Promise<never> | undefined;

/** Runs `step` before exit, newest first: after end of input, SIGTERM, SIGINT and SIGHUP too. Returns its undo. */
export function onShutdown(step: () => unknown): () => void {
  steps.add(step);
  return () => void steps.delete(step);
}

export function shutDown(exitCode: number): Promise<never> {
  finishing ??= (async () => {
    for (const step of [...steps].reverse()) {
      await within(Promise.try(step), STEP_LIMIT_MS).catch((error) => console.error(messageOf(error)));
    }
    process.exit(exitCode);
  })();
  return finishing;
}

export function shutDownOnSignals(): void {
  const signals = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };
  for (const [name, number] of Object.entries(signals)) process.on(name, () => shutDown(128 + number));
}
