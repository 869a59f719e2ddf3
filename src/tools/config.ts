import type { Tool } from "./tool";

export const configTools: Tool[] = [];
