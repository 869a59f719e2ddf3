import { sleep } from "../base/deadline";
import { Failure, messageOf } from "../base/failure";
import { type Result, type Status, verdict } from "../base/reply";

/** One wanted state, with the ways to bring it about and to see it. */
export interface Change<Value = unknown> {
  label: string;
  wanted: Value;
  /** Undefined where the service does not tell. */
  read(): Promise<Value | undefined>;
  write(): Promise<unknown>;
  /** In place of equality with `wanted`. */
  reached?(now: Value, before: Value): boolean;
  show?(value: Value): string;
  /** Said whenever the change is made. */
  note?(): string;
  /** Said when it does not take. */
  hint?: string;
  settleMs?: number;
}

interface Outcome {
  status: Status;
  detail: string;
}

const SETTLE_MS = 3000;
const SLOWEST_RECHECK_MS = 200;

/** Makes the changes in order, each only if needed, and judges each by reading it back. An error stops the rest. */
export async function applyChanges(changes: Change[], signal: AbortSignal): Promise<Result> {
  if (changes.length === 0) throw new Failure("Nothing to change: give at least one setting.");
  const outcomes: Outcome[] = [];
  for (const [index, change] of changes.entries()) {
    try {
      outcomes.push(await apply(change, signal));
    } catch (error) {
      const left = changes.slice(index + 1).map(({ label }) => label);
      const detail = `${change.label}: ${messageOf(error)}${left.length > 0 ? ` Not tried: ${left.join(", ")}.` : ""}`;
      outcomes.push({ status: "not_confirmed", detail });
      break;
    }
  }
  const worst = (["not_confirmed", "confirmed"] as const).find((status) =>
    outcomes.some((one) => one.status === status),
  );
  return verdict(worst ?? "unchanged", outcomes.map(({ detail }) => detail).join("\n"));
}

async function apply(change: Change, signal: AbortSignal): Promise<Outcome> {
  const { label, wanted, show = JSON.stringify, settleMs = SETTLE_MS } = change;
  const { hint = "Something else may hold it; see desktop_status." } = change;
  const before = await change.read();
  const reached = (now: unknown): boolean => (change.reached ? change.reached(now, before) : now === wanted);
  if (before !== undefined && reached(before)) {
    return { status: "unchanged", detail: `${label} was already ${show(before)}.` };
  }
  signal.throwIfAborted();
  await change.write();
  const after = await readUntil(
    () => change.read(),
    (now) => now === undefined || reached(now),
    settleMs,
    signal,
  );
  const note = change.note ? ` ${change.note()}` : "";
  if (after === undefined) {
    const detail = `${label} was asked to be ${show(wanted)}, but cannot be read back.${note} Ask the user if it worked.`;
    return { status: "not_confirmed", detail };
  }
  if (!reached(after)) {
    return { status: "not_confirmed", detail: `${label} is ${show(after)}, not ${show(wanted)}. ${hint}` };
  }
  const was = before === undefined ? "unknown" : show(before);
  return { status: "confirmed", detail: `${label} ${was} -> ${show(after)}.${note}` };
}

/** The first reading that is `done`, or the last one in time. Most services answer only once done, so it seldom waits. */
export async function readUntil<Value>(
  read: () => Promise<Value>,
  done: (value: Value) => boolean,
  limitMs: number,
  signal: AbortSignal,
): Promise<Value> {
  const end = performance.now() + limitMs;
  for (let pause = 2; ; pause = Math.min(pause * 2, SLOWEST_RECHECK_MS)) {
    const late = performance.now() >= end;
    const value = await read();
    if (late || done(value)) return value;
    await sleep(pause, signal);
  }
}

export function percentText(percent: number): string {
  return `${percent}%`;
}
