import { Failure, messageOf, quoted } from "../../base/failure";
import type { Arrangement } from "../../desktop/controls";
import type { Window, Workspace } from "../../desktop/model";
import { command, isLua } from "./dispatch";
import GRID_SOURCE from "./grid.lua" with { type: "text" };
import { luaLiteral, luaString } from "./lua";
import { type Client, frontWorkspace, query, type WorkspaceRef, workspaceId, workspaceSelector } from "./replies";
import type { HyprlandSockets } from "./sockets";

export const GRID_LAYOUT_PREFIX = "lua:umbriel-mcp-";

const BUILT_IN_LAYOUTS = ["dwindle", "master", "scrolling", "monocle"];

/** A rule alone does not make every release look at layouts again; setting the default one to itself does. */
const SELECT_LAYOUT = `local function select_layout(workspace, layout)
  hl.workspace_rule({workspace = workspace, layout = layout})
  hl.config({general = {layout = hl.get_config("general.layout")}})
end`;

/** What grid.lua is given. */
type Plan = { previous?: string; master: boolean; columns: number; rows: number; cells: (string | false)[] };

/** Chooses workspaces' layouts. A reload wipes Hyprland's Lua state, so our own are remembered here and put back. */
export class Layouts implements Disposable {
  private readonly plans = new Map<string, Plan>();
  private reloads?: Disposable;

  constructor(private readonly sockets: HyprlandSockets) {}

  /** Only a Lua config can take a new layout. */
  async tile({ id }: Workspace, { layout, columns, rows, cells }: Arrangement): Promise<boolean> {
    const [status, workspaces] = await query(this.sockets, "status", "workspaces");
    if (!isLua(status)) return false;
    const workspace = workspaces.find((each) => workspaceId(each) === id);
    if (!workspace) throw new Failure(`Nothing was done: workspace ${quoted(id)} no longer exists.`);
    const isOurs = workspace.tiledLayout.startsWith(GRID_LAYOUT_PREFIX);
    const previous = isOurs ? this.plans.get(id)?.previous : workspace.tiledLayout;
    const plan = {
      previous,
      master: layout === "master",
      columns,
      rows,
      cells: cells.map((cell) => cell?.id ?? false),
    };
    await this.apply(workspace, plan);
    this.plans.set(id, plan);
    if (!this.reloads) await this.watchReloads();
    return true;
  }

  /** Keeps what is remembered in step with a swap, which the layout itself follows. */
  swapped(first: Window, second: Window): void {
    for (const plan of this.plans.values()) {
      plan.cells = plan.cells.map((id) => (id === first.id ? second.id : id === second.id ? first.id : id));
    }
  }

  async select(layout: string): Promise<string> {
    if (!BUILT_IN_LAYOUTS.includes(layout)) {
      const known = BUILT_IN_LAYOUTS.join(", ");
      throw new Failure(`Hyprland has no layout ${quoted(layout)}. Nothing was done. It has ${known}.`);
    }
    const [status, monitors] = await query(this.sockets, "status", "monitors all");
    const monitor = monitors.find(({ focused }) => focused);
    if (!monitor) throw new Failure("Nothing was done: no output has the focus.");
    const workspace = frontWorkspace(monitor);
    const selector = workspaceSelector(workspace);
    const request = isLua(status)
      ? `eval ${SELECT_LAYOUT}\nselect_layout(${luaString(selector)}, ${luaString(layout)})`
      : classicRule(selector, layout);
    await command(this.sockets, request);
    this.plans.delete(workspaceId(workspace));
    return layout;
  }

  [Symbol.dispose](): void {
    this.reloads?.[Symbol.dispose]();
  }

  /** Each plan is a layout of its own: a new name makes Hyprland lay out even a hidden workspace at once. */
  private apply(workspace: WorkspaceRef, plan: Plan): Promise<void> {
    const name = GRID_LAYOUT_PREFIX + crypto.randomUUID().slice(0, 8);
    const given = luaLiteral({ ...plan, name, workspace: workspaceSelector(workspace) });
    return command(this.sockets, `eval local plan = ${given}\n${SELECT_LAYOUT}\n${GRID_SOURCE}`);
  }

  private async watchReloads(): Promise<void> {
    const report = (error: unknown): void => console.error(`A grid was not restored: ${messageOf(error)}`);
    const reloads = await this.sockets.listen(
      (event) => void (event === "configreloaded" && this.restore().catch(report)),
      // If Hyprland has only dropped a slow listener, this finds it again.
      () => void this.watchReloads().catch(() => (this.reloads = undefined)),
    );
    this.reloads?.[Symbol.dispose]();
    this.reloads = reloads;
  }

  private async restore(): Promise<void> {
    const [status, clients] = await query(this.sockets, "status", "clients");
    for (const [id, plan] of this.plans) {
      const member = clients.find((each) => workspaceId(each.workspace) === id && plan.cells.includes(each.stableId));
      if (member && isLua(status)) await this.apply(member.workspace, plan);
      else this.plans.delete(id);
    }
  }
}

/** Moves one edge of a window in one of our grids. Returns false for a workspace with another layout. */
export async function moveGridEdge(
  sockets: HyprlandSockets,
  client: Client,
  axis: "x" | "y",
  leading: boolean,
  outwards: number,
): Promise<boolean> {
  const [workspaces] = await query(sockets, "workspaces");
  const workspace = workspaces.find((each) => workspaceId(each) === workspaceId(client.workspace));
  if (!workspace?.tiledLayout.startsWith(GRID_LAYOUT_PREFIX)) return false;
  const args = [client.stableId, axis, leading, outwards].map((value) => luaLiteral(value)).join(", ");
  await command(sockets, `eval umbriel_mcp_move_edge[${luaString(workspaceSelector(workspace))}](${args})`);
  return true;
}

/** A classic rule has no quoting, and a comma in the name would add fields to it, such as a program to run. */
function classicRule(selector: string, layout: string): string {
  if (/^[\p{L}\p{N}_:.-]+$/u.test(selector)) return `keyword workspace ${selector},layout:${layout}`;
  throw new Failure(`Nothing was done: a classic config cannot hold a rule for workspace ${quoted(selector)}.`);
}
