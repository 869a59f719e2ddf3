import { Failure, quoted } from "../../base/failure";
import type { Result } from "../../base/reply";
import type { WorkspaceTarget } from "../controls";
import type { Desktop } from "../desktop";
import { type Output, type Window, type Workspace, windowText } from "../model";
import { confirm, type Scope, stillOpen } from "./confirm";

export const NEXT_EMPTY = "next_empty";

export interface Snapshot {
  windows: Window[];
  workspaces: Workspace[];
  outputs: Output[];
}

export interface WorkspaceChoice {
  /** A number, a name or `next_empty`. Without it, the one shown. */
  workspace?: string;
  output?: string;
}

/** A chosen workspace, which the compositor may have yet to create. */
export interface Destination {
  target: WorkspaceTarget;
  existing?: Workspace;
  output: Output;
}

/** Listing windows is the dearest query, so a caller that needs none can leave them out. */
export async function snapshot({ compositor }: Desktop, withWindows = true): Promise<Snapshot> {
  const [windows, workspaces, outputs] = await Promise.all([
    withWindows ? compositor.windows() : [],
    compositor.workspaces(),
    compositor.outputs(),
  ]);
  return { windows, workspaces, outputs };
}

/** Names can pass from one workspace to another as they are renumbered, so an id that differs is given too. */
export function workspaceText(workspace: Pick<Workspace, "id" | "name" | "output"> | undefined): string {
  if (!workspace) return "no workspace";
  const { id, name, output } = workspace;
  return `workspace ${quoted(name)} of ${output}${id === name ? "" : ` (id ${quoted(id)})`}`;
}

export function destinationText({ existing, target, output }: Destination): string {
  const name = String(target.workspace);
  return workspaceText(existing ?? { id: name, name, output: output.name });
}

/** The enabled output of this name, or the focused one. */
export function selectOutput(outputs: readonly Output[], name?: string): Output {
  const enabled = outputs.filter((output) => output.enabled);
  const found =
    name === undefined
      ? (enabled.find((output) => output.focused) ?? enabled[0])
      : enabled.find((output) => output.name.toLowerCase() === name.toLowerCase());
  if (found) return found;
  const names = enabled.map((output) => output.name).join(", ") || "none";
  throw new Failure(`There is no enabled output ${quoted(name ?? "")}. Nothing was done. Enabled: ${names}.`);
}

/** Without an output, a number or name that several outputs have means the one on `home`, or on the focused output. */
export function selectWorkspace(state: Snapshot, choice: WorkspaceChoice, home?: string): Destination {
  const output = selectOutput(state.outputs, choice.output ?? home);
  const wanted = selector(state, choice.workspace, output);
  const matches = matchingWorkspaces(state.workspaces, wanted, output);
  const existing = matches.find((workspace) => workspace.output === output.name) ?? matches[0];
  if (!existing) return { target: { workspace: wanted, output: choice.output && output.name }, output };
  if (existing.output !== output.name && (choice.output !== undefined || matches.length > 1)) {
    const found = matches.map(workspaceText).join(" and ");
    throw new Failure(`Nothing was done: ${output.name} has no such workspace. There is ${found}; give its output.`);
  }
  return destinationOf(state.outputs, existing);
}

export function destinationOf(outputs: readonly Output[], existing: Workspace): Destination {
  // An unnamed workspace goes by its number, which is not a name that would select it.
  const workspace = /^\d+$/.test(existing.name) ? (existing.index ?? existing.name) : existing.name;
  return { target: { workspace, output: existing.output }, existing, output: selectOutput(outputs, existing.output) };
}

function selector({ workspaces, windows }: Snapshot, text: string | undefined, output: Output): number | string {
  if (text !== undefined && text !== NEXT_EMPTY) return /^\d{1,9}$/.test(text) ? Number(text) : text;
  const own = workspaces.filter((workspace) => workspace.output === output.name);
  const occupied = new Set(windows.filter(({ pinned }) => !pinned).map(({ workspaceId }) => workspaceId));
  const found = own.find(({ id, index, active }) => (text ? index !== undefined && !occupied.has(id) : active));
  if (found) return found.index ?? found.name;
  const taken = new Set(numberedFor(workspaces, output).map(({ index }) => index));
  let number = 1;
  while (taken.has(number)) number++;
  return number;
}

function matchingWorkspaces(all: readonly Workspace[], wanted: number | string, output: Output): Workspace[] {
  if (typeof wanted === "number") return numberedFor(all, output).filter(({ index }) => index === wanted);
  const exact = all.filter(({ name, id }) => name === wanted || id === wanted);
  return exact.length > 0 ? exact : all.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase());
}

/** The workspaces that a number can mean here: the output's own where each output counts from 1, and otherwise all. */
function numberedFor(all: readonly Workspace[], output: Output): readonly Workspace[] {
  const counting = new Set(all.filter(({ index }) => index === 1).map((workspace) => workspace.output));
  return counting.size > 1 ? all.filter((workspace) => workspace.output === output.name) : all;
}

/** Numbers shift as workspaces come and go, so one that existed is known by its id. */
function isDestination({ existing, target }: Destination, workspace: Workspace | undefined): boolean {
  if (!workspace || existing) return workspace !== undefined && workspace.id === existing?.id;
  const selected = typeof target.workspace === "number" ? workspace.index : workspace.name;
  return selected === target.workspace && workspace.output === (target.output ?? workspace.output);
}

export async function focusedWorkspace({ compositor }: Desktop): Promise<Workspace | undefined> {
  return (await compositor.workspaces()).find(({ focused }) => focused);
}

export function switchTo(scope: Scope, workspaces: readonly Workspace[], destination: Destination): Promise<Result> {
  return confirm(scope, {
    subject: "the focus",
    before: workspaces.find(({ focused }) => focused),
    read: () => focusedWorkspace(scope.desktop),
    holds: (focused) => isDestination(destination, focused),
    act: () => scope.desktop.compositor.switchWorkspace(destination.target),
    // The pointer may be on another output than the focus, and it decides where the next window opens.
    always: true,
    describe: (focused) => `on ${workspaceText(focused)}`,
    hint: "The screen may be locked. See list_workspaces.",
  });
}

/** Switches as a step of a larger change, and returns the workspace, which exists by then. */
export async function enter(scope: Scope, workspaces: readonly Workspace[], to: Destination): Promise<Workspace> {
  await switchTo(scope, workspaces, to);
  const focused = await focusedWorkspace(scope.desktop);
  if (focused && isDestination(to, focused)) return focused;
  throw new Failure(`Could not show ${destinationText(to)}: the focus is on ${workspaceText(focused)}.`);
}

export function moveTo(scope: Scope, state: Snapshot, window: Window, destination: Destination): Promise<Result> {
  const { compositor } = scope.desktop;
  const workspaceOf = (windows: Window[], workspaces: Workspace[]): Workspace | undefined => {
    const { workspaceId } = stillOpen(windows, window);
    return workspaces.find(({ id }) => id === workspaceId);
  };
  return confirm(scope, {
    subject: windowText(window),
    before: workspaceOf(state.windows, state.workspaces),
    read: async () => workspaceOf(...(await Promise.all([compositor.windows(), compositor.workspaces()]))),
    holds: (workspace) => isDestination(destination, workspace),
    act: () => compositor.moveToWorkspace(window, destination.target),
    describe: (workspace) => `on ${workspaceText(workspace)}`,
    hint: "A pinned window stays on every workspace. See list_workspaces.",
  });
}
