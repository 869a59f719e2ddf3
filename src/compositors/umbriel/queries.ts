import * as v from "valibot";
import { type Box, centre, contains, type Point } from "../../base/geometry";
import type { Queries } from "../../desktop/compositor";
import type { Layer, Output, Window, Workspace } from "../../desktop/model";
import { scaleOf } from "../../wayland/outputs";
import type { Motion } from "../motion";
import type { UmbrielIpc } from "./ipc";
import {
  LayerReply,
  type OutputReply,
  parseReply,
  type WindowReply,
  WindowsState,
  type WorkspaceReply,
} from "./replies";
import type { UmbrielState } from "./state";

const LayerList = v.array(LayerReply);
/** Umbriel's default springs and curves are within a pixel of their end by then. */
const ANIMATION_MS = 400;

export function umbrielQueries(ipc: UmbrielIpc, state: UmbrielState, motion: Motion): Queries {
  async function windows(): Promise<Window[]> {
    // Only a subscription tells of the overview, under which a window can be active but gets no keys.
    const reply = parseReply(WindowsState, await ipc.snapshot(["overview", "windows", "layers"]));
    const keysTaken = reply.overview.open || reply.layers.some(({ focused }) => focused);
    const surroundings = reply.windows.every(isComplete) ? undefined : await readSurroundings(state);
    const all = reply.windows.map((raw) => toWindow(raw, keysTaken, surroundings));
    motion.saw(all, reply.overview.open);
    return all;
  }

  async function workspaces(): Promise<Workspace[]> {
    const all = await state.workspaces();
    const focused = await state.focusedAmong(all);
    return all.map((raw) => {
      const { id, name, index, output, active } = raw;
      const layout = raw.layout === "floating" ? "stacking" : raw.layout;
      return { id, name, index, output, active, focused: raw === focused, layout, raw };
    });
  }

  return {
    workspaces,
    windows,
    settle: (signal) => motion.settle(windows, ANIMATION_MS, signal),
    async outputs() {
      const reported = await state.outputs();
      if (reported) return reported.map(toOutput);
      const [outputs, all] = await Promise.all([state.waylandOutputs(), workspaces()]);
      return outputs.map((output) => {
        const shown = all.find((workspace) => workspace.active && workspace.output === output.name);
        const focused = shown?.focused ?? false;
        const { name, description, box, transform, mode } = output;
        const raw = { name, description, box, transform, mode, scale: scaleOf(output) };
        return { ...raw, enabled: true, usable: box, focused, activeWorkspaceId: shown?.id, raw };
      });
    },
    layers: async () => parseReply(LayerList, await ipc.socket.request({ cmd: "layers" })).map(toLayer),
    locked: async () => undefined,
    watch: (changed) => state.watch(changed),
    async health() {
      const dialect = (await ipc.spelling()) === "words" ? "typed actions" : "name:arg actions";
      return { dialect: (await ipc.isEarly()) ? `${dialect}, early build` : dialect, configErrors: [] };
    },
  };
}

interface Surroundings {
  workspaces: Map<string, WorkspaceReply>;
  outputs: Map<string, Box>;
}

/** A fullscreen window needs its output's origin, since it reports its place in the layout. */
function isComplete({ output, visible, fullscreen }: WindowReply): boolean {
  return output !== undefined && visible !== undefined && fullscreen === false;
}

async function readSurroundings(state: UmbrielState): Promise<Surroundings> {
  const [workspaces, reported] = await Promise.all([state.workspaces(), state.outputs()]);
  const outputs = reported?.map(toOutput) ?? (await state.waylandOutputs());
  return {
    workspaces: new Map(workspaces.map((workspace) => [workspace.id, workspace])),
    outputs: new Map(outputs.map(({ name, box }) => [name, box])),
  };
}

function toWindow(raw: WindowReply, keysTaken: boolean, surroundings?: Surroundings): Window {
  const box = { x: raw.x, y: raw.y, width: raw.w, height: raw.h };
  const home = surroundings?.workspaces.get(raw.workspace);
  const output =
    raw.output ??
    home?.output ??
    [...(surroundings?.outputs ?? [])].find(([, area]) => contains(area, centre(box)))?.[0];
  const screen = surroundings?.outputs.get(output ?? "");
  const fullscreen = raw.fullscreen ?? (box.width === screen?.width && box.height === screen.height);
  return {
    id: raw.id,
    appId: raw.app_id,
    title: raw.title,
    pid: raw.pid !== undefined && raw.pid > 0 ? raw.pid : undefined,
    output: output || undefined,
    workspaceId: raw.workspace || undefined,
    box: { ...box, ...(screen && trueOrigin(raw, screen, fullscreen, home)) },
    visible: raw.visible ?? (raw.active || raw.pinned || ((home?.active ?? false) && !raw.minimized)),
    floating: raw.floating,
    fullscreen,
    minimized: raw.minimized ?? false,
    pinned: raw.pinned,
    hasKeyboard: raw.active && !keysTaken,
    xwayland: raw.xwayland,
    captureId: raw.id || undefined,
    raw,
  };
}

/** Where a window is drawn, in the two cases where Umbriel reports another place. */
function trueOrigin(raw: WindowReply, screen: Box, fullscreen: boolean, home?: WorkspaceReply): Point | undefined {
  // Any other fullscreen window is a column that may have been scrolled aside.
  if (fullscreen && (raw.focused || raw.floating || raw.column === -1)) return { x: screen.x, y: screen.y };
  // An early build centres a window that opens floating, but reports (0, 0) until it is moved.
  const early = home !== undefined && home.focused === undefined;
  if (!early || !raw.floating || raw.x !== 0 || raw.y !== 0) return undefined;
  return {
    x: screen.x + Math.trunc((screen.width - raw.w) / 2),
    y: screen.y + Math.trunc((screen.height - raw.h) / 2),
  };
}

function toOutput(raw: OutputReply): Output {
  const box = { ...raw.position, ...raw.logical_size };
  const mode = raw.modes.find(({ current }) => current);
  return {
    name: raw.name,
    description: raw.description ?? "",
    enabled: raw.enabled,
    powered: raw.powered,
    focused: raw.focused,
    box,
    usable: raw.usable_area ?? box,
    scale: raw.scale,
    transform: raw.transform,
    mode: mode && { width: mode.width, height: mode.height, refreshHz: mode.refresh_mhz / 1000 },
    activeWorkspaceId: raw.active_workspace || undefined,
    raw,
  };
}

function toLayer(raw: LayerReply): Layer {
  const { namespace, layer, output, mapped, x = 0, y = 0, w, h } = raw;
  const box = w === undefined || h === undefined ? undefined : { x, y, width: w, height: h };
  return { namespace, layer, output, mapped, box, hasKeyboard: raw.focused, raw };
}
