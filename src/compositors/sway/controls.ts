import { listenerOf } from "../../../native/libc";
import { Failure, messageOf, quoted } from "../../base/failure";
import { type Box, centre } from "../../base/geometry";
import type { Queries } from "../../desktop/compositor";
import { type Controls, type Edge, sideOf, type WorkspaceTarget } from "../../desktop/controls";
import { type Window, windowText } from "../../desktop/model";
import { ACTION_HELP, parseAction } from "./actions";
import { placeFloating } from "./floating";
import type { SwayIpc } from "./ipc";
import { execCommand, only, swayWord } from "./quoting";
import { tilingCommands } from "./tiling";
import { contentBox, descendants, locate, readTree } from "./tree";

/** Each layout's word in a command, and its name in replies. */
const LAYOUTS = new Map([
  ["splith", "splith"],
  ["splitv", "splitv"],
  ["tabbed", "tabbed"],
  ["stacking", "stacked"],
]);

/** sway's default `floating_minimum_size`. */
const SMALLEST_FLOATING = { width: 75, height: 50 };

/** sway reads these as keywords, quoted or not. */
const WORKSPACE_KEYWORD = /^((next|prev)(_on_output)?|back_and_forth|current|number|output|gaps|--.*)$/i;

export function swayControls(ipc: SwayIpc, queries: Queries): Controls {
  const set = (window: Window, state: string, on: boolean): Promise<void> =>
    ipc.run(`${only(window)} ${state} ${on ? "enable" : "disable"}`);
  const noOverview = (): Promise<never> => Promise.reject(new Failure("sway has no overview. Nothing was done."));
  return {
    spawn: (command) => ipc.run(execCommand(command)),
    focus: (window, warpPointer) => focus(ipc, window, warpPointer),
    close: (window) => ipc.run(`${only(window)} kill`),
    kill: async (window) => kill(ipc, window),
    setFloating: (window, floating) => set(window, "floating", floating),
    setFullscreen: (window, fullscreen) => set(window, "fullscreen", fullscreen),
    setPinned: (window, pinned) => set(window, "sticky", pinned),
    async resize(window, edge, delta) {
      const {
        node,
        above: [, output = node],
      } = await locate(ipc, window);
      const units = Math.round(delta * output.rect[sideOf(edge)]);
      if (window.floating)
        await placeFloating(ipc, queries, window, withEdgeMoved(window.box, edge, units, output.rect));
      else await resizeTiled(ipc, window, edge, units);
    },
    place: (window, box) => placeFloating(ipc, queries, window, box),
    swap: (first, second) => ipc.run(`${only(first)} swap container with con_id ${Number(second.id)}`),
    switchWorkspace: async (target) => ipc.run(...switchCommands(target)),
    async moveToWorkspace(window, target) {
      const move = `${only(window)} move --no-auto-back-and-forth container to workspace ${workspaceWords(target)}`;
      // A new workspace is made on the window's output unless it is there already, so it is shown first.
      const show = target.output === undefined ? [] : switchCommands(target);
      await ipc.run(...show, `${move}, focus`);
    },
    setLayout: (mode) => setLayout(ipc, mode),
    async tile(workspace, arrangement) {
      const commands = tilingCommands(arrangement);
      if (!commands) return false;
      await ipc.run(...commands);
      // The grid would otherwise be one tab, under a title bar.
      if (!workspace.layout?.startsWith("split")) await setLayout(ipc, "splith");
      return true;
    },
    overviewOpen: noOverview,
    setOverview: noOverview,
    parseAction: (text) => parseAction(ipc, text),
    listActions: async () => ACTION_HELP,
  };
}

async function focus(ipc: SwayIpc, window: Window, warpPointer: boolean): Promise<void> {
  await ipc.run(`${only(window)} focus`);
  if (!warpPointer) return;
  const located = await locate(ipc, window);
  const { x, y } = centre(contentBox(located));
  // The cursor is set from the layout's corner, which need not be (0, 0).
  const [{ rect: layout } = located.node] = located.above;
  await ipc.run(`seat - cursor set ${x - layout.x} ${y - layout.y}`);
}

/** sway's own `kill` only asks a window to close. */
function kill(ipc: SwayIpc, window: Window): void {
  if (window.pid === undefined) throw new Failure(`sway knows no process for ${windowText(window)}. Try close_window.`);
  // Where sway's own pid cannot be told, we are in another pid namespace, and the window's may be anything's here.
  const sway = listenerOf(ipc.path);
  if (!sway || sway === window.pid) {
    const why = sway ? "its process is sway itself" : "sway's processes cannot be seen from this server's container";
    throw new Failure(`Refused to kill ${windowText(window)}: ${why}. Nothing was done. Try close_window.`);
  }
  try {
    process.kill(window.pid, "SIGKILL");
  } catch (error) {
    throw new Failure(`Process ${window.pid} could not be killed: ${messageOf(error)}`);
  }
}

async function resizeTiled(ipc: SwayIpc, window: Window, edge: Edge, outwards: number): Promise<void> {
  try {
    await ipc.run(`${only(window)} resize ${outwards > 0 ? "grow" : "shrink"} ${edge} ${Math.abs(outwards)} px`);
  } catch (error) {
    if (!messageOf(error).includes("Cannot resize")) throw error;
    throw new Failure(
      `Nothing was done: ${windowText(window)} has no neighbour at its ${edge} edge, or one of the two would get too ` +
        "small. Try a smaller delta, another edge or place_window.",
    );
  }
}

/** The edge stops at that of `area`, since sway hands a window to the output that its middle is on. */
function withEdgeMoved(box: Box, edge: Edge, outwards: number, area: Box): Box {
  const side = sideOf(edge);
  const start = side === "width" ? "x" : "y";
  const atStart = edge === "left" || edge === "up";
  const room = atStart ? box[start] - area[start] : area[start] + area[side] - box[start] - box[side];
  const least = Math.min(0, SMALLEST_FLOATING[side] - box[side]);
  const shift = Math.max(least, Math.min(outwards, Math.max(0, room)));
  return { ...box, [start]: box[start] - (atStart ? shift : 0), [side]: box[side] + shift };
}

function workspaceWords({ workspace }: WorkspaceTarget): string {
  if (typeof workspace === "number") return `number ${workspace}`;
  if (!WORKSPACE_KEYWORD.test(workspace)) return swayWord(workspace);
  throw new Failure(`sway reads ${quoted(workspace)} as a keyword, so it cannot name a workspace. Nothing was done.`);
}

function switchCommands(target: WorkspaceTarget): string[] {
  const show = `workspace --no-auto-back-and-forth ${workspaceWords(target)}`;
  return target.output === undefined ? [show] : [`focus output ${swayWord(target.output)}`, show];
}

/** `layout` changes the container around the focus, so the focus climbs to the workspace and comes back. */
async function setLayout(ipc: SwayIpc, mode: string): Promise<string> {
  const [word, reported] = [...LAYOUTS].find((names) => names.includes(mode)) ?? [];
  if (!reported) {
    throw new Failure(
      `sway has no layout ${quoted(mode)}. Nothing was done. It has ${[...LAYOUTS.keys()].join(", ")}.`,
    );
  }
  const focused = descendants(await readTree(ipc)).find(({ node }) => node.focused);
  if (!focused) throw new Failure("Nothing was done: a launcher or the lock screen has the keyboard.");
  const containers = [...focused.above, focused.node].slice(3);
  if (containers.some((node) => node.fullscreen_mode)) {
    throw new Failure("Nothing was done: sway keeps the layout while a window is fullscreen. Use toggle_fullscreen.");
  }
  const back = containers.length > 0 ? [`${only(focused.node)} focus`] : [];
  await ipc.run(...containers.map(() => "focus parent"), `layout ${word}`, ...back);
  return reported;
}
