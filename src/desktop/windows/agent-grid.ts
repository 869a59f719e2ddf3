import { Failure, quoted } from "../../base/failure";
import { boxText } from "../../base/geometry";
import { shellCommand } from "../../base/program";
import { randomHex } from "../../base/random";
import { type Result, verdict } from "../../base/reply";
import type { Desktop } from "../desktop";
import { type Window, type Workspace, windowText } from "../model";
import { watchUntil } from "../watch";
import { type AgentPlan, type AgentRequest, cellName, type Launch, planAgents } from "./agent-plan";
import { arrangeOrCloseUp, laidOut, MISFIT_HINT } from "./arranging";
import { ensure, type Scope } from "./confirm";
import { shapeText } from "./grid";
import { windowsText } from "./targets";
import { terminalArgv } from "./terminal";
import {
  type Destination,
  destinationOf,
  destinationText,
  enter,
  NEXT_EMPTY,
  type Snapshot,
  selectWorkspace,
  snapshot,
  switchTo,
  type WorkspaceChoice,
} from "./workspaces";

const OPEN_LIMIT_MS = 20_000;

interface Terminal {
  /** Unique, since neither a pid nor the order of opening tells which window is which. */
  appId: string;
  command: string;
}

export interface Grid {
  state: Snapshot;
  destination: Destination;
  plan: AgentPlan;
  terminals: Map<Launch, Terminal>;
}

export async function prepareGrid(desktop: Desktop, request: AgentRequest & WorkspaceChoice): Promise<Grid> {
  const { env } = desktop;
  const state = await snapshot(desktop);
  const destination = selectWorkspace(state, { output: request.output, workspace: request.workspace ?? NEXT_EMPTY });
  const existing = laidOut(desktop, state.windows, destination.existing);
  const plan = planAgents(request, existing, destination.output.usable, env);
  const batch = randomHex(3);
  const terminals = new Map<Launch, Terminal>();
  for (const [index, cell] of plan.cells.entries()) {
    if (!cell || "id" in cell) continue;
    const appId = `umbriel.agent.${cell.agent}.g${batch}_${index + 1}`;
    const argv = terminalArgv(env, { appId, cwd: cell.cwd, command: [cell.program] });
    // The agent was found on our PATH, and so is its interpreter. The compositor's may lack both.
    const path = env.PATH ? `PATH=${shellCommand([env.PATH])} ` : "";
    terminals.set(cell, { appId, command: `${path}exec ${shellCommand(argv)}` });
  }
  return { state, destination, plan, terminals };
}

export function planText({ plan, destination }: Grid): string {
  const content = (cell: AgentPlan["cells"][number]): string => {
    if (!cell) return "empty";
    return "id" in cell ? `keeps ${windowText(cell)}` : `${cell.program} in ${quoted(cell.cwd, 300)}`;
  };
  const lines = plan.cells.map((cell, index) => `${cellName(index, plan)}: ${content(cell)}`);
  return [`${shapeText(plan)} on ${destinationText(destination)}`, ...lines].join("\n");
}

export async function openGrid(scope: Scope, grid: Grid, stay: boolean): Promise<Result> {
  const { state, destination } = grid;
  const workspace = await enter(scope, state.workspaces, destination);
  const opened = await openTerminals(scope, [...grid.terminals.values()]);
  try {
    const result = await layOut(scope, grid, workspace, opened);
    const previous = state.workspaces.find(({ focused }) => focused);
    if (stay || !previous || previous.id === workspace.id) return result;
    return { ...result, text: `${result.text}\nGoing back, ${(await goBack(scope, previous)).text}` };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const left = `These terminals opened and still run, so do not repeat the call: ${windowsText(opened)}.`;
    return verdict("not_confirmed", `the grid was not laid out. ${error.message} ${left}`);
  }
}

async function openTerminals({ desktop, signal }: Scope, terminals: Terminal[]): Promise<Window[]> {
  const appIds = new Set(terminals.map(({ appId }) => appId));
  const { state } = await watchUntil(desktop.compositor, {
    read: async () => (await desktop.compositor.windows()).filter(({ appId }) => appIds.has(appId)),
    holds: (opened) => new Set(opened.map(({ appId }) => appId)).size === appIds.size,
    act: () => Promise.all(terminals.map(({ command }) => desktop.spawn(command))),
    timeoutMs: OPEN_LIMIT_MS,
    signal,
  });
  return state;
}

async function layOut(scope: Scope, grid: Grid, workspace: Workspace, opened: Window[]): Promise<Result> {
  const { plan, terminals } = grid;
  const { desktop } = scope;
  const cells = plan.cells.map((cell, index) => {
    if (!cell || "id" in cell) return cell;
    const window = opened.find(({ appId }) => appId === terminals.get(cell)?.appId);
    if (window) return window;
    throw new Failure(`No terminal opened for ${cellName(index, plan)} within ${OPEN_LIMIT_MS / 1000} s.`);
  });
  // A window rule, or the user moving on while the terminals opened, may have taken them or the focus elsewhere.
  for (const stray of opened.filter(({ workspaceId }) => workspaceId !== workspace.id)) {
    const { target } = await findAgain(desktop, workspace);
    const arrived = ({ workspaceId }: Window): boolean => workspaceId === workspace.id;
    await ensure(scope, stray, "part of the grid", arrived, () => desktop.compositor.moveToWorkspace(stray, target));
  }
  const { workspaces, ...destination } = await findAgain(desktop, workspace);
  const shown = await enter(scope, workspaces, destination);
  const arranged = await arrangeOrCloseUp(scope, shown, destination.output, { ...plan, layout: "grid", cells });
  const lines = arranged.cells.map(({ before, now, fault }) => {
    const place = cellName(arranged.plan.cells.indexOf(before), arranged.plan);
    return `${place}: window ${now.id} (${quoted(now.appId)}), ${boxText(now.box)}${fault ? `, but ${fault}` : ""}`;
  });
  const headline = `opened ${terminals.size} of the windows in a ${arranged.summary}.`;
  const hint = arranged.held ? [] : [`${MISFIT_HINT} Use arrange_windows: the agents are running.`];
  return verdict(arranged.held ? "confirmed" : "not_confirmed", [headline, ...lines, ...hint].join("\n"));
}

/** Its number may have shifted since, and if it was left empty it may be gone, to be made again. */
async function findAgain(desktop: Desktop, old: Workspace): Promise<Destination & { workspaces: Workspace[] }> {
  const [workspaces, outputs] = await Promise.all([desktop.compositor.workspaces(), desktop.compositor.outputs()]);
  const existing = workspaces.find(({ id }) => id === old.id);
  return { ...destinationOf(outputs, existing ?? old), existing, workspaces };
}

async function goBack(scope: Scope, previous: Workspace): Promise<Result> {
  const { workspaces, ...destination } = await findAgain(scope.desktop, previous);
  return switchTo(scope, workspaces, destination);
}
