import { Failure, messageOf } from "../base/failure";
import type { Result } from "../base/reply";
import { BatchFocus } from "../desktop/batch-focus";
import type { Desktop } from "../desktop/desktop";
import { NO_CHANGE } from "../screen/change/waiting";
import { followedArea, observe } from "../screen/observe/observation";
import { knownReference } from "../screen/observe/references";
import { settle } from "../screen/observe/settling";
import type { Call, Step } from "./tool";

export interface StepRequest {
  tool: string;
  arguments?: Record<string, unknown>;
}

interface Planned extends Step {
  input: Record<string, unknown>;
}

const BETWEEN_STEPS = { quietMs: 200, limitMs: 1500 };
/** A batch does not nest, and stays on one desktop. */
const NEVER_STEPS = ["act", "use_desktop"];
const LAST_LIMIT_MS = 3000;
/** How the waits begin when their time ran out, which alone is no error but leaves a batch nothing to build on. */
const TIMED_OUT = ["no match", NO_CHANGE];

export async function runBatch(
  call: Call,
  requests: readonly StepRequest[],
  { settleMs, image }: { settleMs: number; image?: boolean },
): Promise<Result> {
  const { signal } = call;
  const desktop = await call.desktop();
  const steps = requests.map((request, index) => plan(call, desktop, request, index));
  const lines: string[] = [];
  const focus = new BatchFocus(desktop);
  let done = 0;
  let failure: string | undefined;
  try {
    for (const step of steps) {
      const previous = steps[done - 1];
      if (previous && dependsOn(step, previous)) {
        await settle(desktop, BETWEEN_STEPS.quietMs, BETWEEN_STEPS.limitMs, signal);
      }
      if (!isWait(step)) await focus.requireKept();
      const { text, isError } = await step.run();
      if (isError || (isWait(step) && TIMED_OUT.some((words) => text.startsWith(words)))) throw new Failure(text);
      done++;
      if (!isWait(step)) await focus.accept(!typesPlainly(step));
      // What input did shows in the observation. A step's picture is left out, and so is the text about it.
      if (step.tool.effect === "input") continue;
      lines.push(`${done} ${step.tool.name}: ${step.tool.name === "wait_for_change" ? text.split("\n")[0] : text}`);
    }
  } catch (error) {
    failure = messageOf(error);
  }
  lines.unshift(failure === undefined ? `Ran ${span(1, done)}.` : stoppedText(steps, done, failure));

  const isError = failure !== undefined;
  try {
    if (!(await settle(desktop, settleMs, settleMs + LAST_LIMIT_MS, signal)))
      lines.push("The screen is still changing.");
    const seen = await observe(desktop, followedArea(desktop), { image, signal });
    return { ...seen, text: [...lines, seen.text].join("\n"), isError };
  } catch (error) {
    if (messageOf(error) !== failure) lines.push(`The result could not be observed. ${messageOf(error)}`);
    return { text: lines.join("\n"), isError: true };
  }
}

function plan(call: Call, desktop: Desktop, { tool, arguments: input = {} }: StepRequest, index: number): Planned {
  try {
    const step = call.prepare(tool, input);
    const { effect, name, profile } = step.tool;
    if (NEVER_STEPS.includes(name) || !(effect === "input" || effect === "control" || isWait(step))) {
      throw new Failure(`${name} is no input, window or wait tool. Call it by itself.`);
    }
    if (call.options.confirmLaunch && (profile === "full" || name === "run_action")) {
      throw new Failure(`${name} may need the user's approval, which a batch cannot wait for. Call it by itself.`);
    }
    for (const [key, ref] of Object.entries(input)) {
      if (key.endsWith("ref") && ref !== null) knownReference(desktop, String(ref));
    }
    return { ...step, input };
  } catch (error) {
    throw new Failure(`No step ran, because step ${index + 1} is invalid. ${messageOf(error)}`);
  }
}

function isWait({ tool }: Step): boolean {
  return tool.name.startsWith("wait_for_");
}

function typesPlainly({ tool, input }: Planned): boolean {
  return tool.name === "type_text" && !String(input.text).includes("\n");
}

/** Waits do their own waiting, and text queues up behind text. Return does not: a dialog may still be checking it. */
function dependsOn(step: Planned, previous: Planned): boolean {
  if (isWait(step) || previous.tool.name === "wait_for_change") return false;
  return !(typesPlainly(previous) && typesPlainly(step) && !step.input.ref);
}

function stoppedText(steps: readonly Planned[], done: number, failure: string): string {
  const ran = done > 0 ? `Ran ${span(1, done)}. ` : "";
  const left = done + 1 < steps.length ? `\nDid not run ${span(done + 2, steps.length)}.` : "";
  if (done === steps.length) return ran + failure;
  return `${ran}Stopped at step ${done + 1} (${steps[done]?.tool.name}): ${failure}${left}`;
}

function span(first: number, last: number): string {
  return first === last ? `step ${first}` : `steps ${first}-${last}`;
}
