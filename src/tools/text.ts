import type { Tool } from "./tool";

export const textTools: Tool[] = [];
