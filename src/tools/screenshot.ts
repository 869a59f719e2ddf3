import * as v from "valibot";
import type { Reply, Result } from "../base/reply";
import { type Capture, captureArea } from "../screen/capture";
import { savePath, savePng, showCapture } from "../screen/screenshot";
import { handOver } from "../screen/seen";
import { withCaptureChoice } from "./approval-capture";
import { coordinate, count, described, flag, name } from "./schemas";
import { type Call, defineTool, requireProfile, type Tool } from "./tool";

const extent = v.pipe(
  coordinate,
  v.check((value) => value > 0, "must be above 0"),
);

/** At most one of the three; none means all outputs. */
export const areaInput = {
  output: v.optional(name),
  window_id: v.optional(name),
  region: v.optional(v.strictObject({ x: coordinate, y: coordinate, width: extent, height: extent })),
};

export const screenshotInput = {
  ...areaInput,
  max_width: v.optional(described(count, "Default 1024; 0 never shrinks")),
  save_to: v.optional(described(name, "New .png path")),
  ask_user_what_to_capture: flag,
};

type ScreenshotInput = v.InferOutput<v.StrictObjectSchema<typeof screenshotInput, undefined>>;

/** `describe` adds text about the capture, which it gets at full resolution. */
export function takeScreenshot(
  input: ScreenshotInput,
  call: Call,
  describe?: (capture: Capture) => Promise<string>,
): Promise<Reply> {
  if (input.save_to) requireProfile(call.options, "no-exec", "save_to");
  const path = input.save_to && savePath(input.save_to);
  return withCaptureChoice(call, "screenshot", input, async (chosen): Promise<Result> => {
    const desktop = await call.desktop();
    const { max_width: maxWidth, region } = chosen;
    const coarse = !path && !describe && !region && maxWidth === undefined;
    const capture = await captureArea(desktop, chosen, { signal: call.signal, coarse });
    const saving = path && savePng(capture.picture, path).then(() => `Saved at full resolution to ${path}`);
    const [shown, ...more] = await Promise.all([
      showCapture(desktop, capture, { maxWidth }),
      saving,
      describe?.(capture),
    ]);
    handOver(desktop, capture);
    return { ...shown, text: [shown.text, ...more].filter(Boolean).join("\n") };
  });
}

export const screenshotTools: Tool[] = [
  defineTool({
    name: "screenshot",
    description: "A picture of all outputs, or of one output, window (hidden ones too) or region (at full resolution).",
    profile: "read-only",
    effect: "read",
    input: screenshotInput,
    run: (input, call) => takeScreenshot(input, call),
  }),
];
