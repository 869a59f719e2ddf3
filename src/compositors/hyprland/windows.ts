import { Failure } from "../../base/failure";
import { type Box, centre, sameBox } from "../../base/geometry";
import type { Edge } from "../../desktop/controls";
import { type Output, type Window, windowText } from "../../desktop/model";
import { dispatch, type Step, speaksLua, step } from "./dispatch";
import { moveGridEdge } from "./layouts";
import { clientBox, toOutput } from "./model";
import { type Client, frontWorkspace, type Monitor, query, workspaceSelector } from "./replies";
import type { HyprlandSockets } from "./sockets";

const PROBE_PIXELS = 8;

interface Located {
  client: Client;
  monitors: Monitor[];
  /** The window's selector. */
  window: string;
}

/** Every release selects by address, but a later window may reuse one, so it is looked up by id just before use. */
export async function locate(sockets: HyprlandSockets, target: Window): Promise<Located> {
  const [clients, monitors] = await query(sockets, "clients", "monitors all");
  const client = clients.find(({ stableId }) => stableId === target.id);
  if (!client) throw new Failure(`Nothing was done: ${windowText(target)} has closed.`);
  return { client, monitors, window: `address:${client.address}` };
}

const focusStep = (window: string): Step => step(`focuswindow ${window}`, "focus", { window });

export const closeStep = (window: string): Step => step(`closewindow ${window}`, "window.close", { window });

export function killStep({ address, pid }: Client): Step {
  // Hyprland would pass an unknown pid on as -1, which means every process of the user.
  if (pid <= 0) throw new Failure("Nothing was done: Hyprland knows no process for that window. Try close_window.");
  return step(`killwindow address:${address}`, "window.kill", { window: `address:${address}` });
}

/** Hyprland also moves the pointer by itself, unless the user has set `cursor:no_warps`. */
export async function focus(sockets: HyprlandSockets, target: Window, warpPointer: boolean): Promise<void> {
  await dispatch(sockets, focusStep((await locate(sockets, target)).window));
  if (!warpPointer) return;
  const { x, y } = centre(clientBox((await locate(sockets, target)).client));
  await dispatch(sockets, step(`movecursor ${x} ${y}`, "cursor.move", { x, y }));
}

/** For dispatchers whose classic form takes no window and acts on the focused one. */
async function dispatchOn(sockets: HyprlandSockets, { client, window }: Located, action: Step): Promise<void> {
  if (!(await speaksLua(sockets))) {
    await dispatch(sockets, focusStep(window));
    const [active] = await query(sockets, "activewindow");
    if (active.address !== client.address) {
      throw new Failure(
        "Nothing was done: the window must have the focus, and a launcher or the lock screen keeps it.",
      );
    }
  }
  await dispatch(sockets, action);
}

export async function setFloating(sockets: HyprlandSockets, target: Window, floating: boolean): Promise<void> {
  const { window } = await locate(sockets, target);
  const classic = `${floating ? "setfloating" : "settiled"} ${window}`;
  await dispatch(sockets, step(classic, "window.float", { action: floating ? "on" : "off", window }));
}

export async function setFullscreen(sockets: HyprlandSockets, target: Window, fullscreen: boolean): Promise<void> {
  const located = await locate(sockets, target);
  const action = fullscreen ? "set" : "unset";
  const fields = { mode: "fullscreen", action, window: located.window };
  await dispatchOn(sockets, located, step(`fullscreen 0 ${action}`, "window.fullscreen", fields));
}

export async function setPinned(sockets: HyprlandSockets, target: Window, pinned: boolean): Promise<void> {
  const { client, window } = await locate(sockets, target);
  // The classic dispatcher can only toggle.
  if (client.pinned === pinned) return;
  await dispatch(sockets, step(`pin ${window}`, "window.pin", { action: pinned ? "on" : "off", window }));
}

export async function swap(sockets: HyprlandSockets, first: Window, second: Window): Promise<void> {
  const located = await locate(sockets, first);
  const { window: target } = await locate(sockets, second);
  await dispatchOn(sockets, located, step(`swapwindow ${target}`, "window.swap", { target, window: located.window }));
}

export async function place(sockets: HyprlandSockets, target: Window, box: Box, output: Output): Promise<void> {
  const { client, monitors, window } = await locate(sockets, target);
  const otherMonitor = monitors.find(({ id, name }) => name === output.name && id !== client.monitor);
  const workspace = otherMonitor && workspaceSelector(frontWorkspace(otherMonitor));
  const cross = workspace
    ? [step(`movetoworkspacesilent ${workspace},${window}`, "window.move", { workspace, follow: false, window })]
    : [];
  await dispatch(sockets, ...cross, ...boxSteps(window, box));
}

/** A resize keeps the window's centre, so the move comes second. */
function boxSteps(window: string, { x, y, width, height }: Box): Step[] {
  return [
    step(`resizewindowpixel exact ${width} ${height},${window}`, "window.resize", { x: width, y: height, window }),
    step(`movewindowpixel exact ${x} ${y},${window}`, "window.move", { x, y, window }),
  ];
}

export async function resize(sockets: HyprlandSockets, target: Window, edge: Edge, delta: number): Promise<void> {
  const { client, monitors, window } = await locate(sockets, target);
  const monitor = monitors.find(({ id }) => id === client.monitor);
  if (!monitor) throw new Failure(`Nothing was done: ${windowText(target)} is on no output.`);
  const [start, extent] = edge === "left" || edge === "right" ? (["x", "width"] as const) : (["y", "height"] as const);
  const leading = edge === "left" || edge === "up";
  const pixels = Math.round(delta * toOutput(monitor).box[extent]);
  const before = clientBox(client);
  if (client.floating) {
    const box = { ...before, [start]: before[start] - (leading ? pixels : 0), [extent]: before[extent] + pixels };
    return dispatch(sockets, ...boxSteps(window, box));
  }
  if (await moveGridEdge(sockets, client, start, leading, pixels)) return;
  const push = (amount: number): Promise<void> => {
    const [x, y] = start === "x" ? [amount, 0] : [0, amount];
    const fields = { x, y, relative: true, window };
    return dispatch(sockets, step(`resizewindowpixel ${x} ${y},${window}`, "window.resize", fields));
  };
  const reach = (box: Box): number => (leading ? -box[start] : box[start] + box[extent]);
  // A resize names no edge: the layout picks which one moves, and which way. A small one, taken back, shows both.
  for (const probe of [PROBE_PIXELS, -PROBE_PIXELS]) {
    await push(probe);
    const after = clientBox((await locate(sockets, target)).client);
    if (sameBox(before, after)) continue;
    await push(-probe);
    const outwards = Math.sign((reach(after) - reach(before)) * probe);
    if (outwards !== 0) return push(outwards * pixels);
    break;
  }
  throw new Failure(
    `Nothing was changed: this layout does not move the ${edge} edge of ${windowText(target)}. ` +
      "Try its opposite edge, its neighbour, or toggle_floating first.",
  );
}
