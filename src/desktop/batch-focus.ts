import { Failure } from "../base/failure";
import type { Desktop } from "./desktop";
import { type Focus, focusAmong } from "./input-guards";

/**
 * Tells a change of focus that a batch brought about from one that it did not. A click or a key may open or close a
 * window a moment later. Any other move is taken to be the person's.
 */
export class BatchFocus {
  private focus: Focus | undefined;
  private open = new Set<string>();
  private mayOpenOrClose = false;

  constructor(private readonly desktop: Desktop) {}

  /** Before each step that acts. */
  async requireKept(): Promise<void> {
    const windows = await this.desktop.compositor.windows();
    const [before, now] = [this.focus, await focusAmong(this.desktop, windows)];
    const opened = !now.window || !this.open.has(now.window.id);
    const closed = !windows.some(({ id }) => id === before?.window?.id);
    if (before && before.key !== now.key && !(this.mayOpenOrClose && (opened || closed))) {
      throw new Failure(
        `the keyboard moved from ${before.text} to ${now.text}, which no step explains. The user may have taken ` +
          "over, so this step did nothing.",
      );
    }
    this.open = new Set(windows.map(({ id }) => id));
  }

  /** After each step that acts. */
  async accept(mayOpenOrClose: boolean): Promise<void> {
    this.focus = await focusAmong(this.desktop, await this.desktop.compositor.windows());
    this.mayOpenOrClose = mayOpenOrClose;
  }
}
