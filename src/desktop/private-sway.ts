import { findProgram } from "../base/program";
import type { OutputPlan, PrivateCompositor } from "./private-compositor";

/** sway's config turns clockwise, and `wl_output` anticlockwise. */
const CLOCKWISE: Record<string, string> = {
  90: "270",
  270: "90",
  "flipped-90": "flipped-270",
  "flipped-270": "flipped-90",
};

function outputLine({ width, height, x, y = 0, scale = 1, transform = "normal" }: OutputPlan, index: number): string {
  const position = x === undefined ? "" : ` position ${x} ${y}`;
  const turn = CLOCKWISE[transform] ?? transform;
  return `output HEADLESS-${index + 1} mode --custom ${width}x${height}@60Hz scale ${scale} transform ${turn}${position}`;
}

export const privateSway: PrivateCompositor = {
  program: "sway",
  env: { WLR_RENDERER: "pixman" },
  refusesRoot: true,
  config: ({ outputs, config }, startup) =>
    [
      `xwayland ${findProgram("Xwayland") ? "enable" : "disable"}`,
      "swaybg_command -",
      "swaynag_command -",
      "default_border pixel 2",
      "focus_follows_mouse no",
      ...outputs.map(outputLine),
      ...outputs.map((_, index) => `workspace ${index + 1} output HEADLESS-${index + 1}`),
      config,
      `exec ${startup}`,
    ].join("\n"),
  // Drawing is in software, so the graphics driver that sway objects to is never used.
  args: (configPath) => ["--unsupported-gpu", "--config", configPath],
};
