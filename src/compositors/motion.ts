import { sleep } from "../base/deadline";
import { boxText } from "../base/geometry";
import type { Window } from "../desktop/model";

/** A compositor may report an action's layout only from its next frame on. */
const FRAME_MS = 50;
const LONGEST_WAIT_MS = 1500;

/**
 * A compositor that animates reports where a window is going, while clicks land where it is drawn, and nothing tells
 * when an animation ends. So this keeps the time of the last change that we have seen.
 */
export class Motion {
  private layout?: string;
  private actedAt = -Infinity;
  private changedAt = -Infinity;

  acted(): void {
    this.actedAt = performance.now();
  }

  saw(windows: readonly Window[], overviewOpen = false): void {
    const places = windows.filter(({ visible }) => visible).map(({ id, box }) => `${id} ${boxText(box)}`);
    const layout = `${overviewOpen} ${places.sort()}`;
    if (layout !== (this.layout ?? layout)) this.changedAt = performance.now();
    this.layout = layout;
  }

  /** `look` reads the windows, and so reports them to `saw`. A desktop that never rests is not waited for. */
  async settle(look: () => Promise<unknown>, animationMs: number, signal?: AbortSignal): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    for (;;) {
      await look();
      const restsAt = Math.max(this.actedAt + FRAME_MS, this.changedAt + animationMs);
      const left = Math.min(restsAt, deadline) - performance.now();
      if (left <= 0) return;
      await sleep(left, signal);
    }
  }
}
