import type { Tool } from "./tool";

export const recordingTools: Tool[] = [];
