import type { Tool } from "./tool";

export const healthTools: Tool[] = [];
