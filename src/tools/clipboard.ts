import type { Tool } from "./tool";

export const clipboardTools: Tool[] = [];
