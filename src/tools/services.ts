import type { Tool } from "./tool";

export const serviceTools: Tool[] = [];
