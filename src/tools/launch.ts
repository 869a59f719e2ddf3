import type { Tool } from "./tool";

export const launchTools: Tool[] = [];
