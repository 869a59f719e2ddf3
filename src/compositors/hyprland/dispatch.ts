import { Failure, quoted } from "../../base/failure";
import { type LuaCall, type LuaValue, luaCallText } from "./lua";
import { query, type Reply } from "./replies";
import type { HyprlandSockets } from "./sockets";

/** One dispatcher in each dialect that has it. The kind of config that Hyprland runs with decides which it takes. */
export interface Step {
  lua?: LuaCall;
  classic?: string;
}

export function step(classic: string | undefined, name: string, ...args: LuaValue[]): Step {
  return { classic, lua: { name, args } };
}

export function isLua({ configProvider }: Reply<"status">): boolean {
  return configProvider === "lua";
}

/** Asked before every change, since a reload can change it and Lua would run classic words as code. */
export async function speaksLua(sockets: HyprlandSockets): Promise<boolean> {
  const [status] = await query(sockets, "status");
  return isLua(status);
}

/** The step as Hyprland takes it. `quote` is for showing it to people instead. */
export function stepText({ lua, classic }: Step, inLua: boolean, quote?: (text: string) => string): string {
  const text = inLua ? lua && luaCallText(lua, quote) : classic;
  if (text !== undefined) return text;
  const dialect = inLua ? "a Lua config, so write the action as hl.dsp.NAME(...)" : "a classic config and takes no Lua";
  throw new Failure(`Nothing was sent: this Hyprland runs with ${dialect}. See list_actions.`);
}

/** Stops at the first step that Hyprland refuses. */
export async function dispatch(sockets: HyprlandSockets, ...steps: Step[]): Promise<void> {
  const inLua = await speaksLua(sockets);
  for (const text of steps.map((each) => stepText(each, inLua))) await command(sockets, `dispatch ${text}`);
}

export async function command(sockets: HyprlandSockets, request: string): Promise<void> {
  const reply = await sockets.request(request);
  if (reply === "ok") return;
  // A Lua message starts with its level and a position in our own request.
  const reason = reply.replace(/^(error|warning|info): (.*?:-?\d+: )?/gm, "");
  throw new Failure(`Hyprland refused: ${quoted(reason, 300)}.`);
}
