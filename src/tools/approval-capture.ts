import { Failure, quoted } from "../base/failure";
import type { Field, Reply } from "../base/reply";
import type { Call } from "./tool";

const CHOICE_MS = 5 * 60_000;
const LENGTHS = {
  30: "30 seconds",
  60: "1 minute",
  120: "2 minutes",
  300: "5 minutes",
  600: "10 minutes",
  1800: "30 minutes",
  3600: "1 hour",
};

type Kind = "screenshot" | "recording";

export interface CaptureInput {
  ask_user_what_to_capture?: boolean;
  output?: string;
  window_id?: string;
  region?: unknown;
  /** Must have no default in the tool's schema, or the user is never asked for it. */
  duration_seconds?: number;
}

interface Target {
  id: string;
  label: string;
  area: Pick<CaptureInput, "output" | "window_id">;
}

/** Captures at once, unless the input says to ask and names no area: then `capture` gets it with the user's choice. */
export async function withCaptureChoice<Input extends CaptureInput>(
  call: Call,
  kind: Kind,
  input: Input,
  capture: (input: Input) => Promise<Reply>,
): Promise<Reply> {
  if (!input.ask_user_what_to_capture || (input.output ?? input.window_id ?? input.region)) return capture(input);
  const targets = await targetsFor(kind, call);
  const asksLength = kind === "recording" && input.duration_seconds === undefined;
  const fields: Record<string, Field> = {
    target: {
      type: "string",
      title: "What to capture",
      enum: targets.map(({ id }) => id),
      enumNames: targets.map(({ label }) => label),
    },
  };
  if (asksLength) {
    const choices = { enum: Object.keys(LENGTHS), enumNames: Object.values(LENGTHS) };
    fields.duration = { type: "string", title: "Length", ...choices, default: "30" };
  }
  return {
    message: `What should the ${kind} show?`,
    fields,
    required: Object.keys(fields),
    timeoutMs: CHOICE_MS,
    answered: (answer) => {
      if (!answer) return "The user chose nothing. Nothing was captured.";
      const target = targets.find(({ id }) => id === answer.target);
      const length = String(answer.duration ?? 30);
      if (!target || !Object.hasOwn(LENGTHS, length)) {
        throw new Failure("The dialog's answer is not one of its choices. Nothing was captured.");
      }
      return capture({ ...input, ...target.area, ...(asksLength && { duration_seconds: Number(length) }) });
    },
    withoutDialog: () =>
      [
        `Nothing was captured. Ask the user which of these they want${asksLength ? ", and for how many seconds" : ""}, ` +
          "then call again with its arguments and without ask_user_what_to_capture:",
        ...targets.map(({ label, area }) => `- ${label}: ${JSON.stringify(area)}`),
      ].join("\n"),
  };
}

/** A recording shows one output, or a window that is on one. */
async function targetsFor(kind: Kind, call: Call): Promise<Target[]> {
  const { compositor } = await call.desktop();
  const [outputs, windows] = await Promise.all([compositor.outputs(), compositor.windows()]);
  return [
    ...(kind === "screenshot" ? [{ id: "screen", label: "The whole screen", area: {} }] : []),
    ...outputs
      .filter(({ enabled }) => enabled)
      .map(({ name, box }) => ({
        id: `output:${name}`,
        label: `Monitor ${name} (${box.width}x${box.height})`,
        area: { output: name },
      })),
    ...windows
      .filter(({ visible }) => visible || kind === "screenshot")
      .map(({ id, appId, title }) => ({
        id: `window:${id}`,
        label: `Window ${quoted(title, 60)} of ${quoted(appId, 40)}`,
        area: { window_id: id },
      })),
  ];
}
