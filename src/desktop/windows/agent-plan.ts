import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { Failure, quoted } from "../../base/failure";
import type { Size } from "../../base/geometry";
import { type Environment, findProgram } from "../../base/program";
import type { Window } from "../model";
import { fillEmpty, gridShape, requireCapacity, requireRoom, type Shape, shapeText } from "./grid";
import type { CORNERS } from "./placement";

/** By their executables: `omp` is Oh My Pi. */
export const AGENTS = ["opencode", "claude", "codex", "gemini", "copilot", "crush", "grok", "omp", "pi"] as const;

export interface AgentPlacement {
  agent?: string;
  position?: (typeof CORNERS)[number];
  row?: number;
  column?: number;
  cwd?: string;
}

export interface AgentRequest extends Partial<Shape> {
  agent?: string;
  count?: number;
  placements?: AgentPlacement[];
  cwd?: string;
}

export interface Launch {
  agent: string;
  program: string;
  cwd: string;
}

export interface AgentPlan extends Shape {
  /** Row by row: an agent to start, a window that is there already, or nothing. */
  cells: (Launch | Window | undefined)[];
}

const USUAL_SIDE = 2;

/** Works out every cell, and refuses whatever would fail, before anything is started. */
export function planAgents(request: AgentRequest, existing: Window[], area: Size, env: Environment): AgentPlan {
  const { placements, count } = request;
  if (placements && count) throw new Failure("Give count or placements, not both. Nothing was started.");
  const shape = shapeFor(request, existing.length, area);
  const capacity = shape.columns * shape.rows;
  const agents = placements?.length ?? count ?? capacity;
  const there = existing.length > 0 ? ` beside ${existing.length} tiled already. Try the workspace next_empty` : "";
  requireCapacity(shape, agents + existing.length, `${agents} agents${there}`);
  requireRoom(shape, area);
  const launch = ({ agent = request.agent, cwd = request.cwd }: AgentPlacement): Launch => launchOf(agent, cwd, env);
  const cells: AgentPlan["cells"] = Array(capacity).fill(undefined);
  for (const placement of placements ?? []) {
    const index = cellIndex(placement, shape);
    if (cells[index]) throw new Failure(`Two placements want ${cellName(index, shape)}. Nothing was started.`);
    cells[index] = launch(placement);
  }
  const repeated = placements ? [] : Array.from({ length: agents }, () => launch({}));
  return { ...shape, cells: fillEmpty<Launch | Window>(cells, [...existing, ...repeated]) };
}

function shapeFor({ columns, rows, count, placements = [] }: AgentRequest, existing: number, area: Size): Shape {
  if (count) return gridShape(count + existing, area, { columns, rows });
  const reach = (key: "row" | "column"): number => Math.max(USUAL_SIDE, ...placements.map((each) => each[key] ?? 0));
  return { columns: columns ?? reach("column"), rows: rows ?? reach("row") };
}

function cellIndex({ position, row, column }: AgentPlacement, shape: Shape): number {
  const { columns, rows } = shape;
  if (position && !row && !column) {
    return (position.startsWith("bottom") ? (rows - 1) * columns : 0) + (position.endsWith("right") ? columns - 1 : 0);
  }
  if (position || !row || !column) {
    throw new Failure("Each placement needs either position, or row and column. Nothing was started.");
  }
  if (row <= rows && column <= columns) return (row - 1) * columns + column - 1;
  throw new Failure(`Row ${row}, column ${column} lies outside the ${shapeText(shape)}. Nothing was started.`);
}

export function cellName(index: number, { columns }: Shape): string {
  return `row ${Math.floor(index / columns) + 1}, column ${(index % columns) + 1}`;
}

/** The agent is only looked for, never tried: it may be a stub that downloads itself when run. */
function launchOf(agent: string | undefined, cwd: string | undefined, env: Environment): Launch {
  if (!agent) throw new Failure("Give agent, for all cells or in each placement. Nothing was started.");
  const program = findProgram(agent, env);
  if (program) return { agent, program, cwd: usableFolder(cwd ?? ".") };
  const installed = AGENTS.filter((name) => findProgram(name, env)).join(", ") || "none";
  throw new Failure(`${agent} is not on PATH. Nothing was started. Agents that are: ${installed}.`);
}

function usableFolder(given: string): string {
  const path = resolve(given.replace(/^~(?=\/|$)/, homedir));
  try {
    accessSync(path, constants.X_OK);
    if (statSync(path).isDirectory()) return path;
  } catch {
    // Missing or closed to us: the same refusal.
  }
  throw new Failure(`${quoted(path, 300)} is not a folder that can be entered. Nothing was started.`);
}
