import type { Options, Toolset } from "../base/options";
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
  return Object.entries(TOOLS)
    .flatMap(([toolset, tools]) => (options.toolsets.includes(toolset as Toolset) ? tools : []))
    .filter((tool) => tool.listed?.(options) ?? true);
}
