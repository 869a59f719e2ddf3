import * as v from "valibot";
import type { CompositorLink } from "../../desktop/compositor";
import { currentOutputs, type WaylandOutput } from "../../wayland/outputs";
import { currentWorkspaces } from "../../wayland/workspaces";
import type { UmbrielIpc } from "./ipc";
import { OutputReply, parseReply, WindowReply, WorkspaceReply } from "./replies";

const WindowList = v.array(WindowReply);
const WorkspaceList = v.array(WorkspaceReply);
const OutputList = v.array(OutputReply);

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
}
