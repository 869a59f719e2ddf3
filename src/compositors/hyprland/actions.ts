import { Failure, quoted } from "../../base/failure";
import type { Action, ActionHelp } from "../../desktop/controls";
import { dispatch, isLua, type Step, speaksLua, stepText } from "./dispatch";
import { DISPATCHERS } from "./dispatchers";
import { type LuaCall, type LuaTable, parseLuaCall } from "./lua";
import { toOutput } from "./model";
import { type Client, query } from "./replies";
import type { HyprlandSockets } from "./sockets";
import { closeStep, killStep } from "./windows";
import { mayRunOnEntry } from "./workspaces";

/** Lua dispatchers that start no program and close nothing, whatever their arguments. */
const SAFE =
  /^(submap|workspace\.rename|group\.(toggle|next|prev|active|move_window|lock|lock_active)|window\.(float|pin|pseudo|fullscreen|fullscreen_state|center|move|resize|swap|cycle_next|bring_to_top|alter_zorder))$/;
/** The built-in layouts' messages. A user's own layout may do anything with others. */
const SAFE_LAYOUT_MESSAGE =
  /^(togglesplit|swapsplit|rotatesplit|splitratio|preselect|movetoroot|swapwithmaster|focusmaster|cycle(next|prev)|swap(next|prev|col)|(add|remove)master|orientation[a-z]+|mfact|roll(next|prev)|move|colresize|fit|focus|promote)( [\w +.-]+)?$/;
/** In either dialect, these reach a window or end the session by a way that the guards cannot follow. */
const UNGUARDED = /^(pass|send_?shortcut|send_?key_?state|mouse|window\.drag)$|signal|kill|close|exit/;

export async function listActions(sockets: HyprlandSockets): Promise<ActionHelp[]> {
  const classic = DISPATCHERS.map(({ group, usage, description }) => ({ group, usage, description }));
  const other = (await speaksLua(sockets))
    ? { usage: 'hl.dsp.<name>({key="value"})', description: "Any Lua dispatcher, with plain values as arguments" }
    : { usage: "<dispatcher> <arguments>", description: "Any other classic dispatcher" };
  return [...classic, { group: "System", ...other }];
}

export async function parseAction(sockets: HyprlandSockets, text: string): Promise<Action> {
  const [status, clients] = await query(sockets, "status", "clients");
  const { sent, ...judged } = await judge(sockets, parseStep(withAddresses(text.trim(), clients)), clients);
  return { ...judged, text: stepText(sent, isLua(status), JSON.stringify), send: () => dispatch(sockets, sent) };
}

/** Lets an action name a window by the id that the other tools use, which older releases cannot select by. */
function withAddresses(text: string, clients: Client[]): string {
  if (/^(hl\.dsp\.)?exec/i.test(text)) return text;
  return text.replace(/\bstableid:(\w+)/g, (_, id: string) => {
    const client = clients.find(({ stableId }) => stableId === id);
    if (!client) throw new Failure(`The action was not sent: there is no window ${quoted(id)}. See list_windows.`);
    return `address:${client.address}`;
  });
}

function parseStep(text: string): Step {
  if (text.startsWith("hl.")) return { lua: parseLuaCall(text) };
  const refuse = (reason: string): never => {
    throw new Failure(`The action ${quoted(text)} was not sent: ${reason}. See list_actions.`);
  };
  const [, word = "", rest = ""] =
    /^([a-z][\w:-]*)(?:\s+(.*))?$/is.exec(text) ?? refuse("it must start with a dispatcher");
  const name = word.toLowerCase();
  const classic = `${name} ${rest}`.trimEnd();
  const known = DISPATCHERS.find(({ usage }) => usage.split(" ")[0] === name);
  if (!known) return { classic };
  const [, ...words] = known.form.exec(rest) ?? refuse(`its form is ${known.usage}`);
  const [luaName, ...args] = known.lua(words);
  return { classic, lua: { name: luaName, args } };
}

type Judged = Pick<Action, "effect" | "windowId" | "output"> & { sent: Step };

/** A known classic dispatcher is judged by its Lua twin. */
async function judge(sockets: HyprlandSockets, sent: Step, clients: Client[]): Promise<Judged> {
  const { name, args }: LuaCall = sent.lua ?? { name: "", args: [] };
  const [first] = args;
  const fields: LuaTable = typeof first === "object" && !Array.isArray(first) ? first : {};
  const safeIf = (safe: boolean): Judged => ({ sent, effect: safe ? "safe" : "runs-program" });
  switch (name) {
    case "exit":
      return { sent, effect: "quits-session" };
    case "window.close":
    case "window.kill":
      return judgeEnding(sockets, sent, clients, fields);
    case "dpms":
      return judgePower(sockets, sent, fields);
    case "layout":
      return safeIf(typeof first === "string" && SAFE_LAYOUT_MESSAGE.test(first));
    case "focus":
      return safeIf(fields.workspace === undefined || !(await mayRunOnEntry(sockets, String(fields.workspace))));
    case "workspace.toggle_special":
      return safeIf(typeof first !== "object" && !(await mayRunOnEntry(sockets, `special:${first || "special"}`)));
    case "workspace.move":
      // The output that it leaves may need a new workspace.
      return safeIf(!(await mayRunOnEntry(sockets, undefined)));
  }
  const dispatcher = name || (sent.classic?.split(" ")[0] ?? "");
  if (!UNGUARDED.test(dispatcher)) return safeIf(SAFE.test(name));
  throw new Failure(
    `The action was not sent: ${dispatcher} would get round the guards. Use key_press, mouse_drag, close_window or kill_window.`,
  );
}

/** The request is written afresh for the one window that was judged, so a change of focus cannot redirect it. */
async function judgeEnding(sockets: HyprlandSockets, sent: Step, clients: Client[], fields: LuaTable): Promise<Judged> {
  const kills = sent.lua?.name === "window.kill";
  const effect = kills ? "kills-window" : "closes-window";
  const [active] = await query(sockets, "activewindow");
  // Hyprland would take a misspelt key or a bare argument to mean the focused window.
  const meansFocused = sent.lua?.args.every((value) => typeof value === "object" && Object.keys(value).length === 0);
  const selector = meansFocused ? `address:${active.address}` : fields.window;
  const client = clients.find(({ address }) => selector === `address:${address}`);
  if (!client) return { sent, effect };
  return { sent: kills ? killStep(client) : closeStep(`address:${client.address}`), effect, windowId: client.stableId };
}

async function judgePower(sockets: HyprlandSockets, sent: Step, { action, monitor }: LuaTable): Promise<Judged> {
  if (action === "on" || action === "enable") return { sent, effect: "safe" };
  const [monitors] = await query(sockets, "monitors all");
  // Hyprland takes anything but an output in use to mean all of them.
  const named = monitors.map(toOutput).find(({ name, enabled }) => name === monitor && enabled);
  return { sent, effect: "turns-off-output", output: named?.name };
}
