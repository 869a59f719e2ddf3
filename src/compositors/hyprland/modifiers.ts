import { Failure } from "../../base/failure";
import { speaksLua } from "./dispatch";
import type { HyprlandSockets } from "./sockets";

/** `is_key_down` came with 0.56. */
const FIND_HELD = `eval for _, name in ipairs(hl.is_key_down and {"Control", "Super", "Alt", "Shift"} or {}) do
  if hl.is_key_down(name .. "_L") or hl.is_key_down(name .. "_R") then error("held:" .. name, 0) end
end`;

/** Hyprland adds every keyboard's modifiers to ours, so one that the person holds would turn text into shortcuts. */
export async function requireNoHeldModifier(sockets: HyprlandSockets): Promise<void> {
  if (!(await speaksLua(sockets))) return;
  const held = /held:(\w+)/.exec(await sockets.request(FIND_HELD))?.[1];
  if (held) throw new Failure(`No key was sent: the user is holding ${held}, which would change every key. Try again.`);
}
