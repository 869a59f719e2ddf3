import * as v from "valibot";
import { withCaptureChoice } from "./approval-capture";
import { described, flag, integer, name } from "./schemas";
import { defineTool, requireProfile, type Tool } from "./tool";

export const recordingTools: Tool[] = [
  defineTool({
    name: "start_recording",
    description:
      "Record an MP4 of an output (default: the focused one) or a visible window's area. Returns at once; one at a time.",
    profile: "read-only",
    effect: "change",
    input: {
      output: v.optional(name),
      window_id: v.optional(name),
      audio: v.optional(described(v.boolean(), "Also record the microphone")),
      duration_seconds: v.optional(described(integer(1, 3600), "Default 30")),
      ask_user_what_to_capture: flag,
    },
    run(input, call) {
      if (input.audio) requireProfile(call.options, "no-exec", "recording audio");
      return withCaptureChoice(call, "recording", input, async (chosen) => {
        const { startRecording } = await import("../screen/recording");
        return startRecording(await call.desktop(), chosen, call.signal);
      });
    },
  }),
  defineTool({
    name: "stop_recording",
    description: "Finish the recording now. Gives its path, length and size.",
    profile: "read-only",
    effect: "change",
    whilePaused: true,
    input: {},
    run: async () => (await import("../screen/recording")).stopRecording(),
  }),
];
