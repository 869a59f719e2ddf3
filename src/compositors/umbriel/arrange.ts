import { Failure } from "../../base/failure";
import type { Box } from "../../base/geometry";
import type { Arrangement } from "../../desktop/controls";
import type { Output, Window, Workspace } from "../../desktop/model";
import { watchUntil } from "../../desktop/watch";
import type { Aim } from "./aim";
import { tooOld, type UmbrielIpc } from "./ipc";
import type { WindowReply } from "./replies";
import type { UmbrielState } from "./state";

const SMALLEST_FRACTION = 0.1;
const STEP_TIMEOUT_MS = 700;

/** Pairs of actions that move the focused window one place later and earlier, best first. */
const STEPS = [
  ["window-swap-next", "window-swap-previous"],
  ["column-move-right", "column-move-left"],
  ["window-move-down", "window-move-up"],
] as const;

/** Placing, swapping and tiling, which Umbriel has no single action for. */
export class Arranger {
  constructor(
    private readonly ipc: UmbrielIpc,
    private readonly state: UmbrielState,
    private readonly aim: Aim,
  ) {}

  async place(window: Window, box: Box, output: Pick<Output, "name" | "usable">): Promise<void> {
    if (!(await this.ipc.tryAct("window-move-by", { dx: 0, dy: 0, window: window.id }))) {
      throw tooOld("move or size a floating window");
    }
    const all = await this.state.workspaces();
    const shown = all.find((workspace) => workspace.active && workspace.output === output.name);
    if (shown && window.output !== output.name) await this.aim.move(window, shown);
    let now = await this.aim.at(window);
    const sized = ({ w, h }: WindowReply): boolean => w === box.width && h === box.height;
    if (!sized(now)) {
      await this.ipc.act("window-set-primary-extent", { fraction: fraction(box.width / output.usable.width) });
      await this.ipc.act("window-set-secondary-extent", { fraction: fraction(box.height / output.usable.height) });
      // Umbriel keeps a window on its output, judging by the size that it last drew.
      const { w, h } = now;
      now = await this.settle(
        () => this.aim.current(window),
        (next) => sized(next) || (next.w !== w && next.h !== h),
      );
    }
    // A relative move needs no knowledge of title bars.
    await this.ipc.act("window-move-by", { dx: box.x - now.x, dy: box.y - now.y, window: window.id });
  }

  async swap(first: Window, second: Window): Promise<void> {
    const { workspaceId } = first;
    if (!workspaceId || workspaceId !== second.workspaceId || first.floating !== second.floating) {
      throw new Failure("Umbriel swaps only two tiled or two floating windows of one workspace. Nothing was done.");
    }
    if (first.floating) return this.swapFloating(first, second);
    const order = await this.order(workspaceId);
    const [earlier, later] = order.indexOf(first.id) < order.indexOf(second.id) ? [first, second] : [second, first];
    await this.aim.at(earlier);
    for (const [forwards, backwards] of STEPS) {
      const steps = await this.walk(workspaceId, forwards, backwards, later);
      if (steps === undefined) continue;
      if (steps > 1) await this.aim.at(later);
      await this.repeat(backwards, steps - 1);
      return;
    }
    throw new Failure("Umbriel has no moves that exchange these two windows alone, so they are as they were.");
  }

  /** Builds the columns of a scrolling strip that just fills the output. Such a strip has no empty cells. */
  async tile(workspace: Workspace, arrangement: Arrangement): Promise<boolean> {
    const columns = columnsOf(arrangement);
    if (!columns || 1 / columns.length < SMALLEST_FRACTION) return false;
    const windows = columns.flat();
    const ids = new Set(windows.map(({ id }) => id));
    if (!(await this.order(workspace.id)).every((id) => ids.has(id))) return false;
    for (const column of columns) {
      for (const [row, window] of column.entries()) {
        await this.aim.at(window);
        await this.ipc.act("workspace-set-layout", { layout: "scrolling" });
        if (window.fullscreen) await this.ipc.act("window-toggle-fullscreen");
        await this.isolate(window);
        if (!(await this.ipc.tryAct("column-move-to-last"))) await this.repeat("column-move-right", ids.size - 1);
        if (row > 0) await this.ipc.act("window-consume-left");
        else await this.ipc.act("window-set-primary-extent", { fraction: 1 / columns.length });
      }
    }
    if (windows[0]) await this.aim.at(windows[0]);
    return true;
  }

  private async swapFloating(first: Window, second: Window): Promise<void> {
    const output = (await this.state.outputs())?.find(({ name }) => name === first.output);
    if (!output?.usable_area) throw tooOld("swap floating windows");
    const area = { name: output.name, usable: output.usable_area };
    await this.place(second, first.box, area);
    await this.place(first, second.box, area);
  }

  /**
   * Moves the focused window on until it has traded places with `goal`, and counts the steps. No reply gives the
   * layout's own order, so each step is watched, and all are undone when one is not a plain exchange.
   */
  private async walk(
    workspace: string,
    forwards: string,
    backwards: string,
    goal: Window,
  ): Promise<number | undefined> {
    let before = await this.order(workspace);
    let steps = 0;
    while (steps < before.length && (await this.ipc.tryAct(forwards))) {
      const displaced = (order: string[]): string[] => order.filter((id, place) => id !== before[place]);
      const after = await this.settle(
        () => this.order(workspace),
        (order) => displaced(order).length > 0,
      );
      const moved = displaced(after);
      if (moved.length > 0) steps++;
      if (moved.length !== 2) break;
      if (moved.includes(goal.id)) return steps;
      before = after;
    }
    await this.repeat(backwards, steps);
    return undefined;
  }

  /** Gives the focused window a column of its own. */
  private async isolate(window: Window): Promise<void> {
    const all = await this.state.windows();
    const own = all.find(({ id }) => id === window.id);
    if (own?.floating) return this.ipc.act("window-toggle-floating");
    if (await this.ipc.tryAct("window-expel-right")) return;
    const column = (tile: WindowReply): number => tile.column ?? tile.x;
    const shared = own && tiles(all, own.workspace).some((other) => other !== own && column(other) === column(own));
    if (shared) await this.ipc.act("window-consume-or-expel-right");
  }

  private async order(workspace: string): Promise<string[]> {
    return tiles(await this.state.windows(), workspace)
      .sort((a, b) => a.x - b.x || a.y - b.y || a.id.localeCompare(b.id))
      .map(({ id }) => id);
  }

  private async repeat(name: string, times: number): Promise<void> {
    for (let done = 0; done < times; done++) await this.ipc.act(name);
  }

  private async settle<State>(read: () => Promise<State>, holds: (state: State) => boolean): Promise<State> {
    const watch = (changed: () => void): Promise<Disposable> => this.ipc.subscribe(["windows"], changed);
    return (await watchUntil({ watch }, { read, holds, timeoutMs: STEP_TIMEOUT_MS })).state;
  }
}

function tiles(windows: WindowReply[], workspaceId: string): WindowReply[] {
  return windows.filter(({ workspace, floating }) => workspace === workspaceId && !floating);
}

function fraction(share: number): number {
  return Math.min(Math.max(share, SMALLEST_FRACTION), 1);
}

/** Undefined when a cell is empty. */
function columnsOf({ layout, columns, rows, cells }: Arrangement): Window[][] | undefined {
  const windows = cells.filter((cell) => cell !== undefined);
  if (layout === "master") return [windows.slice(0, 1), windows.slice(1)].filter((column) => column.length > 0);
  if (windows.length !== columns * rows) return undefined;
  return Array.from({ length: columns }, (_, column) => windows.filter((_, cell) => cell % columns === column));
}
