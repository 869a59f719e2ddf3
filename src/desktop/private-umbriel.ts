import { findProgram } from "../base/program";
import type { OutputPlan, PrivateCompositor } from "./private-compositor";

function outputTable({ width, height, x, y = 0, scale = 1, transform = "normal" }: OutputPlan, index: number): string {
  const position = x === undefined ? "" : `position = [${x}, ${y}]\n`;
  const look = `mode = "${width}x${height}"\nscale = ${scale.toFixed(6)}\ntransform = "${transform}"`;
  return `[output.HEADLESS-${index + 1}]\n${position}${look}`;
}

export const privateUmbriel: PrivateCompositor = {
  program: process.env.UMBRIEL_BIN || "umbriel",
  // Umbriel keeps one log in the cache folder, which belongs to the user's own session.
  env: { XDG_CACHE_HOME: "/dev/null" },
  refusesRoot: false,
  config: ({ outputs, config }) =>
    [
      `[general]\nxwayland = ${Boolean(findProgram("Xwayland"))}\nshow_cheatsheet = false\nautostart = []`,
      ...outputs.map(outputTable),
      config,
    ].join("\n"),
  args: (configPath, startup) => ["-c", configPath, "-s", startup],
};
