import type { Tool } from "./tool";

export const inputTools: Tool[] = [];
