import { within } from "../../base/deadline";
import { Failure } from "../../base/failure";
import type { Window } from "../../desktop/model";
import { watchUntil } from "../../desktop/watch";
import type { Aim } from "./aim";
import type { UmbrielIpc } from "./ipc";
import type { UmbrielState } from "./state";

/** Actions that move the focused window one place later and earlier. */
type Step = readonly [forwards: string, backwards: string];

const IN_LAYOUT: Step = ["window-swap-next", "window-swap-previous"];
const AS_COLUMN: Step = ["column-move-right", "column-move-left"];
const IN_COLUMN: Step = ["window-move-down", "window-move-up"];

const FRAME_LIMIT_MS = 2000;

interface Cell {
  window: Window;
  column: number;
  row: number;
  /** How many windows its column holds. */
  rows: number;
}

/** Exchanges two tiles of a workspace. Umbriel moves a window only past its neighbour. */
export class TileSwap {
  constructor(
    private readonly ipc: UmbrielIpc,
    private readonly state: UmbrielState,
    private readonly aim: Aim,
    private readonly workspaceId: string,
  ) {}

  async run(first: Window, second: Window): Promise<void> {
    if (await this.ipc.isEarly()) await this.awaitLayout(first);
    const tiles = await this.state.tiles(this.workspaceId);
    const columns = [...Map.groupBy(tiles, ({ x }) => x).values()].map((column) => column.map(({ id }) => id));
    const cells = columns.flatMap((ids, column) =>
      ids.flatMap((id, row) =>
        [first, second]
          .filter((window) => window.id === id)
          .map((window) => ({ window, column, row, rows: ids.length })),
      ),
    );
    const [earlier, later] = cells;
    if (!earlier || !later) throw new Failure("Nothing was done: one of the windows has closed or moved.");
    await this.aim.at(earlier.window);
    const stacked = earlier.column === later.column;
    for (const step of stacked ? [IN_LAYOUT, IN_COLUMN, AS_COLUMN] : [IN_LAYOUT, AS_COLUMN]) {
      const outcome = await this.walk(step, columns.flat(), later.window);
      if (outcome === "swapped") return;
      if (outcome === "moved-several" && step === AS_COLUMN && !stacked) return this.inStrip(earlier, later);
    }
    throw new Failure("Umbriel has no moves that exchange these two windows alone, so they are as they were.");
  }

  /**
   * Moves the focused window on until it has passed `goal`, then `goal` back to where that one began. No reply gives
   * the layout's own order, so each step is watched, and all are undone when one is not a plain exchange.
   */
  private async walk(step: Step, start: string[], goal: Window): Promise<"swapped" | "stuck" | "moved-several"> {
    const [forwards, backwards] = step;
    let order = start;
    let moved: string[] = [];
    let steps = 0;
    while (steps < start.length && (await this.ipc.tryAct(forwards))) {
      const before = order;
      order = await this.orderWhen((now) => !Bun.deepEquals(now, before));
      moved = order.filter((id, place) => id !== before[place]);
      if (moved.length > 0) steps++;
      if (moved.length !== 2) break;
      if (!moved.includes(goal.id)) continue;
      if (steps > 1) await this.aim.at(goal);
      await this.ipc.repeat(backwards, steps - 1);
      return "swapped";
    }
    await this.ipc.repeat(backwards, steps);
    if (steps > 0) await this.orderWhen((now) => Bun.deepEquals(now, start));
    return moved.length > 2 ? "moved-several" : "stuck";
  }

  /** On a scrolling strip with no swap action, one window joins the other's column, and that one goes back for it. */
  private async inStrip(earlier: Cell, later: Cell): Promise<void> {
    const [guest, host] = later.rows > 1 ? [earlier, later] : [later, earlier];
    const alone = guest.rows === 1;
    const distance = host.column - guest.column + Number(alone && guest.column > host.column);
    if (host.rows === 1) {
      await this.carry(guest.window, distance - 1);
      return this.carry(host.window, -distance);
    }
    await this.carry(guest.window, distance);
    await this.join(host.rows - host.row);
    await this.carry(host.window, -distance);
    if (!alone) await this.join(guest.rows - 1 - guest.row);
  }

  private async carry(window: Window, columns: number): Promise<void> {
    await this.aim.at(window);
    await this.ipc.act("window-expel-right");
    await this.ipc.repeat(AS_COLUMN[columns > 0 ? 0 : 1], Math.abs(columns));
  }

  private async join(rowsUp: number): Promise<void> {
    await this.ipc.act("window-consume-left");
    await this.ipc.repeat("window-move-up", rowsUp);
  }

  /** An early build lays windows out only at its next frame. Any focus asks for that, and an event follows it. */
  private async awaitLayout(window: Window): Promise<void> {
    await this.aim.at(window);
    const laidOut = Promise.withResolvers<void>();
    using _subscription = await this.state.watch(laidOut.resolve);
    await this.ipc.act("window-focus", { window: window.id });
    await within(laidOut.promise, FRAME_LIMIT_MS);
  }

  private async orderWhen(holds: (order: string[]) => boolean): Promise<string[]> {
    const read = async (): Promise<string[]> => (await this.state.tiles(this.workspaceId)).map(({ id }) => id);
    return (await watchUntil(this.state, { read, holds })).state;
  }
}
