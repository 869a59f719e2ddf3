import * as v from "valibot";
import { type Box, centre, contains } from "../../base/geometry";
import type { CompositorLink, Queries } from "../../desktop/compositor";
import type { Layer, Output, Window, Workspace } from "../../desktop/model";
import { currentOutputs, scaleOf, type WaylandOutput } from "../../wayland/outputs";
import { currentWorkspaces } from "../../wayland/workspaces";
import type { UmbrielIpc } from "./ipc";
import { LayerReply, OutputReply, parseReply, WindowReply, WindowsState, WorkspaceReply } from "./replies";

const WindowList = v.array(WindowReply);
const WorkspaceList = v.array(WorkspaceReply);
const OutputList = v.array(OutputReply);
const LayerList = v.array(LayerReply);

/** The desktop as Umbriel reports it, with what older builds leave out taken from Wayland. */
export class UmbrielState {
  /** Stands for the pointer's output on builds that do not report it, while no window is active. */
  lastOutput?: string;

  constructor(
    private readonly ipc: UmbrielIpc,
    private readonly link: CompositorLink,
  ) {}

  async windows(): Promise<WindowReply[]> {
    return parseReply(WindowList, await this.ipc.socket.request({ cmd: "windows" }));
  }

  /** A workspace's tiled windows, column by column. */
  async tiles(workspaceId: string): Promise<WindowReply[]> {
    return (await this.windows())
      .filter(({ workspace, floating }) => workspace === workspaceId && !floating)
      .sort((a, b) => a.x - b.x || a.y - b.y || a.id.localeCompare(b.id));
  }

  watch(changed: () => void): Promise<Disposable> {
    return this.ipc.subscribe(["overview", "windows", "workspaces", "layers", "outputs"], changed);
  }

  async workspaces(): Promise<WorkspaceReply[]> {
    const reply = await this.ipc.optionalQuery("workspaces");
    if (reply !== undefined) return parseReply(WorkspaceList, reply);
    const workspaces = await currentWorkspaces(await this.link.wayland(), await this.waylandOutputs());
    return workspaces.map((workspace) => ({ ...workspace }));
  }

  /** Undefined when this build lacks the query. */
  async outputs(): Promise<OutputReply[] | undefined> {
    const reply = await this.ipc.optionalQuery("outputs");
    return reply === undefined ? undefined : parseReply(OutputList, reply);
  }

  /** Where Umbriel does not say, the active window's workspace. */
  async focusedAmong(workspaces: WorkspaceReply[]): Promise<WorkspaceReply | undefined> {
    const shown = workspaces.filter(({ active }) => active);
    if (shown.length < 2) return shown[0];
    const reported = shown.find(({ focused }) => focused);
    if (reported) return reported;
    const activeWindow = (await this.windows()).find(({ active }) => active);
    const home = shown.find(({ id }) => id === activeWindow?.workspace);
    this.lastOutput = home?.output ?? this.lastOutput;
    return shown.find(({ output }) => output === this.lastOutput) ?? shown[0];
  }

  async waylandOutputs(): Promise<WaylandOutput[]> {
    return currentOutputs(await this.link.wayland());
  }

  async outputBoxes(): Promise<Map<string, Box>> {
    const outputs = (await this.outputs())?.map(toOutput) ?? (await this.waylandOutputs());
    return new Map(outputs.map(({ name, box }) => [name, box]));
  }
}

export function umbrielQueries(ipc: UmbrielIpc, state: UmbrielState): Queries {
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
    async windows() {
      // Only a subscription tells of the overview, under which a window stays active but gets no keys.
      const { windows, overview, layers } = parseReply(
        WindowsState,
        await ipc.snapshot(["overview", "windows", "layers"]),
      );
      const keysTaken = overview.open || layers.some(({ focused }) => focused);
      const surroundings = windows.every(isComplete) ? undefined : await readSurroundings(state);
      return windows.map((raw) => toWindow(raw, keysTaken, surroundings));
    },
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
      const early = (await ipc.optionalQuery("workspaces")) === undefined;
      return { dialect: early ? `${dialect}, early build` : dialect, configErrors: [] };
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
  const [workspaces, outputs] = await Promise.all([state.workspaces(), state.outputBoxes()]);
  return { workspaces: new Map(workspaces.map((workspace) => [workspace.id, workspace])), outputs };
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
  // Any other fullscreen window is a column that may have been scrolled aside.
  const fillsScreen = fullscreen && screen && (raw.focused || raw.floating || raw.column === -1);
  return {
    id: raw.id,
    appId: raw.app_id,
    title: raw.title,
    pid: raw.pid !== undefined && raw.pid > 0 ? raw.pid : undefined,
    output: output || undefined,
    workspaceId: raw.workspace || undefined,
    box: fillsScreen ? { ...box, x: screen.x, y: screen.y } : box,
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

function toOutput(raw: OutputReply): Output {
  const box = { ...raw.position, ...raw.logical_size };
  const mode = raw.modes.find(({ current }) => current);
  return {
    name: raw.name,
    description: raw.description ?? "",
    enabled: raw.enabled,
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
