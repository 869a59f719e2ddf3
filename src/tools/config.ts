import { confirmLaunch } from "./approval-launch";
import type { Tool } from "./tool";

export const configTools: Tool[] = [confirmLaunch];
