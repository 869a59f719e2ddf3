import { setPaused } from "../desktop/pause";

export async function pause(): Promise<number> {
  setPaused(true);
  console.log("Paused: agents can look but not act, until `umbriel-mcp resume`.");
  return 0;
}

export async function resume(): Promise<number> {
  setPaused(false);
  console.log("Resumed.");
  return 0;
}
