import { type Options, TOOLSETS, type Toolset } from "../base/options";
import { confirmLaunch } from "./approval-launch";
import { clipboardTools } from "./clipboard";
import { configTools } from "./config";
import { healthTools } from "./health";
import { inputTools } from "./input";
import { launchTools } from "./launch";
import { observeTools } from "./observe";
import { recordingTools } from "./recording";
import { screenshotTools } from "./screenshot";
import { serviceTools } from "./services";
import { stateTools } from "./state";
import { textTools } from "./text";
import type { Tool } from "./tool";
import { useDesktop } from "./use-desktop";
import { windowTools } from "./windows";

export const TOOLS: Record<Toolset, Tool[]> = {
  state: [...stateTools, ...healthTools],
  windows: [...windowTools, ...launchTools],
  input: inputTools,
  clipboard: clipboardTools,
  screen: [...screenshotTools, ...textTools],
  recording: recordingTools,
  config: configTools,
  services: serviceTools,
  tasks: [...observeTools, useDesktop],
};

export function listedTools(options: Options): Tool[] {
  const chosen = TOOLSETS.flatMap((toolset) => (options.toolsets.includes(toolset) ? TOOLS[toolset] : []));
  // Several groups start programs, so this belongs to none.
  return options.confirmLaunch ? [...chosen, confirmLaunch] : chosen;
}
