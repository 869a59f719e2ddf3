import { Failure, quoted } from "../../base/failure";
import type { Action, ActionHelp } from "../../desktop/controls";
import type { SwayIpc } from "./ipc";
import { execCommand, only, swayWord } from "./quoting";
import { descendants, readTree } from "./tree";

type Row = [group: string, usage: string, description: string];

/** Commands that start no program and close nothing, whatever their arguments. */
const SAFE: Row[] = [
  ["Focus", "focus [left|right|up|down|parent|child|mode_toggle|output <name>]", "Move the focus"],
  ["Windows", "move <direction>|position <x> <y>|scratchpad|to workspace <name>|to output <name>", "Move a window"],
  ["Windows", "resize grow|shrink|set ...", "Resize a window"],
  ["Windows", "swap container with con_id <id>", "Exchange two windows"],
  ["Windows", "floating enable|disable|toggle", "Float or tile a window"],
  ["Windows", "fullscreen enable|disable|toggle [global]", "Fill the output, or all outputs"],
  ["Windows", "sticky enable|disable|toggle", "Show a floating window on every workspace of its output"],
  ["Windows", "border none|normal|pixel|csd [<width>]", "Set a window's border"],
  ["Windows", "opacity set|plus|minus <value>", "Set a window's opacity"],
  ["Windows", "mark [--add] [--toggle] <name>", "Label a window"],
  ["Windows", "unmark [<name>]", "Remove labels"],
  ["Windows", "urgent enable|disable", "Flag a window"],
  ["Windows", "scratchpad show", "Show or hide a scratchpad window"],
  ["Layout", "layout splith|splitv|tabbed|stacking|toggle", "Set the layout of the container around a window"],
  ["Layout", "split horizontal|vertical|toggle", "Split a window's place for the next one"],
  ["Layout", "gaps inner|outer current|all set|plus|minus <amount>", "Change the gaps"],
  ["Workspaces", "workspace <name>|number <n>|next|prev|back_and_forth", "Switch workspace"],
  ["Workspaces", "rename workspace [<old>] to <new>", "Rename a workspace"],
];

const OTHERS: Row[] = [
  ["Windows", "kill", "Ask a window to close"],
  ["Windows", "[con_id=<id>] <command>", "Run a command on one window instead of the focused one"],
  ["System", "output <name> enable|disable|power on|power off|scale <n>|transform <angle>|...", "Set up an output"],
  ["System", "exec <shell command>", "Start a program"],
  ["System", "reload", "Read the config again, which can start programs"],
  ["System", "exit", "End the session"],
];

export const ACTION_HELP: ActionHelp[] = [...SAFE, ...OTHERS].map(([group, usage, description]) => ({
  group,
  usage,
  description,
}));

const SAFE_NAMES = new Set(SAFE.map(([, usage]) => usage.split(" ")[0]));
/** These store a command, or read a file of them, to run later and out of sight of the guards. */
const DEFERRING = /^(for_window|bind(sym|code|switch|gesture)|include|set)$/;
/** `output` settings that need no helper program and leave the output lit. */
const SAFE_OUTPUT = /^(enable|(power|dpms) on|scale [\d.]+|transform [\w-]+|pos(ition)? -?\d+ -?\d+)$/;
const TURNS_OFF = /\b(disable|toggle|unplug|(power|dpms) (?!on\b))/;

/** One command. It is written out afresh from `words`, so sway cannot read anything into it that we did not. */
export interface Command {
  windowId?: string;
  name: string;
  words: string[];
}

export function parseCommand(text: string): Command {
  const refuse = (reason: string): never => {
    throw new Failure(`The action ${quoted(text)} was not sent: ${reason}. See list_actions.`);
  };
  const [, windowId, name = "", rest = ""] =
    /^(?:\[con_id="?(\d{1,15})"?\]\s*)?([a-z_]+)(?:\s+(.*))?$/is.exec(text.trim()) ??
    refuse("it must be one command, after no criteria but [con_id=<id>]");
  const command = { windowId, name: name.toLowerCase() };
  if (/^exec(_always)?$/.test(command.name)) {
    const shell = rest.replace(/^--no-startup-id\s+/, "").replace(/^(?:"([^"]*)"|'([^']*)')$/, "$1$2");
    return { name: "exec", words: [shell || refuse("exec needs a command")] };
  }
  const words = (rest.match(/(?:"[^"]*"|'[^']*'|[^\s"';,]+)+|[\n"';,]/g) ?? []).map((word) => {
    if (/^[\n;,]$/.test(word)) refuse("send chained commands one at a time");
    if (/^["']$/.test(word)) refuse("a quote is not closed");
    return word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
  });
  const storesCommand = DEFERRING.test(command.name) || (command.name === "mode" && words.length > 1);
  if (storesCommand) refuse("what it would run later cannot be checked, so it belongs in sway's config");
  if (command.name === "seat" && /^cursor$/i.test(words[1] ?? "")) refuse("the mouse tools do that, with their guards");
  return { ...command, words };
}

export function commandText({ windowId, name, words }: Command): string {
  if (name === "exec") return execCommand(words.join(" "));
  const written = words.map((word) => (/^[\w.:*%#@/+-]+$/.test(word) ? word : swayWord(word)));
  return [...(windowId ? [only({ id: windowId })] : []), name, ...written].join(" ");
}

export function effectOf({ name, words }: Command): Action["effect"] {
  if (name === "kill") return "closes-window";
  if (name === "exit") return "quits-session";
  if (name !== "output") return SAFE_NAMES.has(name) ? "safe" : "runs-program";
  const settings = words.slice(1).join(" ").toLowerCase();
  if (!TURNS_OFF.test(settings)) return SAFE_OUTPUT.test(settings) ? "safe" : "runs-program";
  if (/^(disable|toggle|unplug|(power|dpms) \w+)$/.test(settings)) return "turns-off-output";
  throw new Failure("The action was not sent: turn an output off in an action of its own.");
}

export async function parseAction(ipc: SwayIpc, text: string): Promise<Action> {
  const command = parseCommand(text);
  const effect = effectOf(command);
  if (effect === "closes-window") command.windowId = await soleWindow(ipc, command.windowId);
  const sent = commandText(command);
  const [first] = command.words;
  return {
    text: command.name === "exec" ? `exec ${first}` : sent,
    effect,
    windowId: command.windowId,
    output: effect === "turns-off-output" && first !== "*" ? first : undefined,
    send: () => ipc.run(sent),
  };
}

/** The id of the given or focused node if that is a window. `kill` on a container closes all that it holds. */
async function soleWindow(ipc: SwayIpc, id: string | undefined): Promise<string | undefined> {
  const nodes = descendants(await readTree(ipc)).map(({ node }) => node);
  const target = nodes.find((node) => (id === undefined ? node.focused : node.id === Number(id)));
  return target?.shell ? String(target.id) : undefined;
}
