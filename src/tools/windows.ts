import type { Tool } from "./tool";

export const windowTools: Tool[] = [];
