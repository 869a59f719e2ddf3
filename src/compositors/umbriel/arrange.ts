import type { Box } from "../../base/geometry";
import type { Arrangement } from "../../desktop/controls";
import type { Output, Window, Workspace } from "../../desktop/model";
import { watchUntil } from "../../desktop/watch";
import type { Aim } from "./aim";
import { tooOld, type UmbrielIpc } from "./ipc";
import type { WindowReply } from "./replies";
import type { UmbrielState } from "./state";

const SMALLEST_FRACTION = 0.1;
const REDRAW_TIMEOUT_MS = 700;

/** Placing and tiling, which Umbriel has no single action for. */
export class Arranger {
  constructor(
    private readonly ipc: UmbrielIpc,
    private readonly state: UmbrielState,
    private readonly aim: Aim,
  ) {}

  /** A move by nothing changes no window, floating or not. */
  async requirePlacing(window: Window): Promise<void> {
    if (!(await this.ipc.tryAct("window-move-by", { dx: 0, dy: 0, window: window.id }))) {
      throw tooOld("move or size a floating window");
    }
  }

  async place(window: Window, box: Box, output: Pick<Output, "name" | "usable">): Promise<void> {
    await this.requirePlacing(window);
    const all = await this.state.workspaces();
    const shown = all.find((workspace) => workspace.active && workspace.output === output.name);
    if (shown && window.output !== output.name) await this.aim.move(window, shown);
    let now = await this.aim.at(window);
    const { w, h } = now;
    if (w !== box.width || h !== box.height) {
      await this.ipc.act("window-set-primary-extent", { fraction: fraction(box.width / output.usable.width) });
      await this.ipc.act("window-set-secondary-extent", { fraction: fraction(box.height / output.usable.height) });
      // Umbriel keeps a window on its output, judging by the size that it last drew.
      const read = (): Promise<WindowReply> => this.aim.current(window);
      const holds = (next: WindowReply): boolean => next.w !== w || next.h !== h;
      now = (await watchUntil(this.state, { read, holds, timeoutMs: REDRAW_TIMEOUT_MS })).state;
    }
    // A relative move needs no knowledge of title bars.
    await this.ipc.act("window-move-by", { dx: box.x - now.x, dy: box.y - now.y, window: window.id });
  }

  /** Builds the columns of a scrolling strip that just fills the output. Such a strip has no empty cells. */
  async tile(workspace: Workspace, arrangement: Arrangement): Promise<boolean> {
    const columns = columnsOf(arrangement);
    if (!columns || 1 / columns.length < SMALLEST_FRACTION) return false;
    const windows = columns.flat();
    const ids = new Set(windows.map(({ id }) => id));
    if (!(await this.state.tiles(workspace.id)).every(({ id }) => ids.has(id))) return false;
    const share = 1 / columns.length;
    const early = await this.ipc.isEarly();
    for (const column of columns) {
      for (const [row, window] of column.entries()) {
        await this.aim.at(window);
        await this.ipc.act("workspace-set-layout", { layout: "scrolling" });
        if (window.fullscreen) await this.ipc.act("window-toggle-fullscreen");
        await this.isolate(window);
        if (!(await this.ipc.tryAct("column-move-to-last"))) await this.ipc.repeat("column-move-right", ids.size - 1);
        if (row > 0) await this.ipc.act("window-consume-left");
        else await this.ipc.act("window-set-primary-extent", { fraction: early ? fraction(share * 0.9) : share });
      }
    }
    for (const column of early ? columns : []) await this.widen(column, share);
    if (windows[0]) await this.aim.at(windows[0]);
    return true;
  }

  async swapFloating(first: Window, second: Window): Promise<void> {
    const output = (await this.state.outputs())?.find(({ name }) => name === first.output);
    if (!output?.usable_area) throw tooOld("swap floating windows");
    const area = { name: output.name, usable: output.usable_area };
    await this.place(second, first.box, area);
    await this.place(first, second.box, area);
  }

  /**
   * An early build keeps a wrong size for a window whose focus changes while it redraws. So there each column gets
   * its last size on its own, and the focus stays until that is drawn.
   */
  private async widen(column: Window[], share: number): Promise<void> {
    const [top] = column;
    if (!top) return;
    const { w: before } = await this.aim.at(top);
    await watchUntil(this.state, {
      act: () => this.ipc.act("window-set-primary-extent", { fraction: share }),
      read: () => this.state.windows(),
      holds: (all) => all.every(({ id, w }) => w > before || !column.some((window) => window.id === id)),
      timeoutMs: REDRAW_TIMEOUT_MS,
    });
  }

  /** Gives the focused window a column of its own. */
  private async isolate(window: Window): Promise<void> {
    const own = await this.aim.current(window);
    if (own.floating) return this.ipc.act("window-toggle-floating");
    if (await this.ipc.tryAct("window-expel-right")) return;
    const column = (tile: WindowReply): number => tile.column ?? tile.x;
    const shared = (await this.state.tiles(own.workspace)).filter((tile) => column(tile) === column(own)).length > 1;
    if (shared) await this.ipc.act("window-consume-or-expel-right");
  }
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
