import { Failure, quoted } from "../../base/failure";
import type { WorkspaceTarget } from "../../desktop/controls";
import { type Window, windowText } from "../../desktop/model";
import type { ParsedAction } from "./action";
import { tooOld, type UmbrielIpc } from "./ipc";
import type { WindowReply, WorkspaceReply } from "./replies";
import type { UmbrielState } from "./state";

/**
 * Most actions take no window: they hit the one remembered by the workspace under the pointer, whichever has the
 * keyboard. This brings the two together, and checks that they are.
 */
export class Aim {
  constructor(
    private readonly ipc: UmbrielIpc,
    private readonly state: UmbrielState,
  ) {}

  async current(window: Window): Promise<WindowReply> {
    const found = (await this.state.windows()).find(({ id }) => id === window.id);
    if (!found) throw new Failure(`Nothing was done: ${windowText(window)} has closed.`);
    return found;
  }

  /** Makes `window` the target of the next action, or throws. */
  async at(window: Window): Promise<WindowReply> {
    const [{ workspace: homeId }, workspaces] = await Promise.all([this.current(window), this.state.workspaces()]);
    // Older builds would pass a scratchpad window over, and act on the one beneath it.
    if (!homeId && (await this.ipc.spelling()) === "colon") throw tooOld("be relied on to change a scratchpad window");
    const home = workspaces.find(({ id }) => id === homeId);
    if (home) await this.show(home, workspaces);
    await this.ipc.act("window-focus", { window: window.id });
    const [now, after] = await Promise.all([this.current(window), this.state.workspaces()]);
    const underPointer = after.some(({ id, focused }) => id === now.workspace && focused !== false);
    if (now.active && (!now.workspace || (now.focused && underPointer))) return now;
    throw new Failure(
      `Umbriel acts on the focused window, and ${windowText(window)} did not take the focus, so it was left as it is. ` +
        "A dialog, a launcher or the lock screen may have the keyboard.",
    );
  }

  /** Shows a workspace, and brings the pointer to its output if it is on another. */
  async show(workspace: WorkspaceReply, all: WorkspaceReply[]): Promise<void> {
    this.state.lastOutput = workspace.output;
    if (workspace.active && (workspace.focused ?? all.every(({ output }) => output === workspace.output))) return;
    await this.ipc.act("workspace-switch", selector(workspace));
    if (!workspace.active) return;
    // With `back_and_forth`, asking for the shown workspace goes to the previous one.
    const now = (await this.state.workspaces()).find(({ id }) => id === workspace.id);
    if (now && !now.active) await this.ipc.act("workspace-switch", selector(now));
  }

  async move(window: Window, destination: WorkspaceReply): Promise<void> {
    await this.at(window);
    // Leaving an empty workspace to reach the window may have renumbered the rest, or replaced that one.
    const all = await this.state.workspaces();
    const now = all.find(({ id }) => id === destination.id);
    const target = now ?? all.findLast(({ output }) => output === destination.output) ?? destination;
    await this.ipc.act("window-move-to-workspace", selector(target));
  }

  /** Prefers the focused output, as Umbriel does. A position past the end would get the last one, so it is refused. */
  async find({ workspace: wanted, output }: WorkspaceTarget, all: WorkspaceReply[]): Promise<WorkspaceReply> {
    const preferred = output ?? (await this.state.focusedAmong(all))?.output;
    const scope = all.filter((candidate) => candidate.output === preferred || (!output && typeof wanted === "string"));
    const matches = scope.filter(({ index, name }) => wanted === index || wanted === name);
    const found = matches.length === 1 ? matches[0] : matches.find((match) => match.output === preferred);
    if (found) return found;
    const listed = (scope.length > 0 ? scope : all).map(({ name, output }) => `${quoted(name)} on ${output}`);
    throw new Failure(
      `${matches.length > 0 ? "Several outputs have a" : "There is no"} workspace ${JSON.stringify(wanted)}` +
        `${output ? ` on ${quoted(output)}` : ""}, so nothing was done. Umbriel has ${listed.join(", ")}. ` +
        "It adds a workspace only when the last one gets a window.",
    );
  }
}

/** Older builds select by name alone, and name an unnamed workspace after its position. */
function selector({ named, index, name, output }: WorkspaceReply): ParsedAction["args"] {
  if (named !== undefined) return { workspace: index, output };
  return { workspace: String(Number(name)) === name ? Number(name) : name, output };
}
