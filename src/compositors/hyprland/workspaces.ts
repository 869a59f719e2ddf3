import type { WorkspaceTarget } from "../../desktop/controls";
import type { Window } from "../../desktop/model";
import { dispatch, type Step, step } from "./dispatch";
import { type Monitor, namedSelector, query, workspaceNumber, workspaceSelector } from "./replies";
import type { HyprlandSockets } from "./sockets";
import { locate } from "./windows";

const SPECIAL = "special:";

interface Destination {
  /** The workspace's selector. */
  workspace: string;
  /** Steps that focus the output where the workspace is, or where it is to be made, and uncover it. */
  approach: Step[];
}

async function destination(sockets: HyprlandSockets, target: WorkspaceTarget): Promise<Destination> {
  const [workspaces, monitors, rules] = await query(sockets, "workspaces", "monitors all", "workspacerules");
  const wanted = target.workspace;
  const existing = workspaces.find((each) => wanted === workspaceNumber(each) || wanted === each.name);
  const fresh = typeof wanted === "number" ? String(wanted) : namedSelector(wanted);
  const workspace = existing ? workspaceSelector(existing) : fresh;
  const bound = rules.findLast((rule) => rule.workspaceString === workspace && rule.monitor)?.monitor;
  const home = existing?.monitor ?? target.output ?? bound;
  const monitor = monitors.find((each) => answersTo(each, home)) ?? monitors.find(({ focused }) => focused);
  const approach: Step[] = [];
  if (monitor && !monitor.focused)
    approach.push(step(`focusmonitor ${monitor.name}`, "focus", { monitor: monitor.name }));
  if (monitor?.specialWorkspace.name && !workspace.startsWith(SPECIAL)) {
    const cover = workspaceSelector(monitor.specialWorkspace).slice(SPECIAL.length);
    approach.push(step(`togglespecialworkspace ${cover}`, "workspace.toggle_special", cover));
  }
  return { workspace, approach };
}

function answersTo({ name, description, disabled }: Monitor, selector = ""): boolean {
  return (
    !disabled && (selector === name || (selector.startsWith("desc:") && description.startsWith(selector.slice(5))))
  );
}

/** The plain dispatcher may jump back to the previous workspace, or run a rule's `on_created_empty` program. */
export async function switchWorkspace(sockets: HyprlandSockets, target: WorkspaceTarget): Promise<void> {
  const { workspace, approach } = await destination(sockets, target);
  const show = step(`focusworkspaceoncurrentmonitor ${workspace}`, "focus", { workspace, on_current_monitor: true });
  await dispatch(sockets, ...approach, show);
}

export async function moveToWorkspace(sockets: HyprlandSockets, moved: Window, target: WorkspaceTarget): Promise<void> {
  const { workspace, approach } = await destination(sockets, target);
  const { window } = await locate(sockets, moved);
  const move = step(`movetoworkspace ${workspace},${window}`, "window.move", { workspace, window });
  await dispatch(sockets, ...approach, move);
}

/** Whether showing this workspace could run a rule's `on_created_empty`, which not every release lists. */
export async function mayRunOnEntry(sockets: HyprlandSockets, selector: string | undefined): Promise<boolean> {
  const [workspaces, rules] = await query(sockets, "workspaces", "workspacerules");
  const staysAmongOpenOnes = /^[em][+~-]\d+$/.test(selector ?? "");
  if (staysAmongOpenOnes || workspaces.some((each) => workspaceSelector(each) === selector)) return false;
  const soleName = (text = ""): string | undefined =>
    /^(?:name:(.+)|([1-9]\d{0,8}|special:.+))$/.exec(text)?.slice(1).join("").trim();
  const name = soleName(selector);
  return rules.some(({ workspaceString }) => name === undefined || (soleName(workspaceString) ?? name) === name);
}
