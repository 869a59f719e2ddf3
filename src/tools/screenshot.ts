import type { Tool } from "./tool";

export const screenshotTools: Tool[] = [];
