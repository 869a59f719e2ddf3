import type { Tool } from "./tool";

export const observeTools: Tool[] = [];
