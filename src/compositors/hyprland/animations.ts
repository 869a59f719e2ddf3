import { query } from "./replies";
import type { HyprlandSockets } from "./sockets";

/** The animations that move windows, each followed by those it inherits from. */
const MOVING = [
  ["windowsIn", "windows", "global"],
  ["windowsMove", "windows", "global"],
  ["workspacesIn", "workspaces", "global"],
  ["specialWorkspaceIn", "specialWorkspace", "workspaces", "global"],
];
/** An animation's `speed` is its length in tenths of a second. */
const MS_PER_SPEED = 100;

/** How long after a change windows may still be on their way, by the user's config. */
export async function animationMs(sockets: HyprlandSockets): Promise<number> {
  const [enabled, [animations]] = await query(sockets, "getoption animations:enabled", "animations");
  if (!(enabled.bool ?? enabled.int ?? true)) return 0;
  const lengths = MOVING.map((names) => {
    const [own] = names.flatMap((name) => animations.filter((each) => each.name === name && each.overridden));
    return own?.enabled ? own.speed * MS_PER_SPEED : 0;
  });
  return Math.max(...lengths);
}
