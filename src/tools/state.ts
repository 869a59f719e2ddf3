import type { Tool } from "./tool";

export const stateTools: Tool[] = [];
