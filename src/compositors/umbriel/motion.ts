import { sleep } from "../../base/deadline";
import { boxText } from "../../base/geometry";
import type { Window } from "../../desktop/model";

/** Umbriel's default springs and curves are within a pixel of their end by then. */
const ANIMATION_MS = 400;
/** Older builds report an action's layout only from their next frame on. */
const FRAME_MS = 50;
const LONGEST_WAIT_MS = 1500;

/**
 * Umbriel reports where a window is going, while clicks land where it is drawn, and nothing tells when an animation
 * ends. So this keeps the time by which the changes that we have seen will be over.
 */
export class Motion {
  private layout?: string;
  private restsAt = 0;

  acted(): void {
    this.lastsFor(FRAME_MS);
  }

  saw(windows: readonly Window[], overviewOpen: boolean): void {
    const places = windows.filter(({ visible }) => visible).map(({ id, box }) => `${id} ${boxText(box)}`);
    const layout = `${overviewOpen} ${places.sort()}`;
    if (layout !== (this.layout ?? layout)) this.lastsFor(ANIMATION_MS);
    this.layout = layout;
  }

  /** `look` reads the windows, and so reports them to `saw`. A desktop that never rests is not waited for. */
  async settle(look: () => Promise<unknown>, signal?: AbortSignal): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    for (;;) {
      await look();
      const left = Math.min(this.restsAt, deadline) - performance.now();
      if (left <= 0) return;
      await sleep(left, signal);
    }
  }

  private lastsFor(ms: number): void {
    this.restsAt = Math.max(this.restsAt, performance.now() + ms);
  }
}
