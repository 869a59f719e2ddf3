import type { Box } from "../../base/geometry";
import type { Picture } from "../picture";
import { difference, enclosing, type Patch } from "./difference";
import { looksLikeCaret, Motion } from "./motion";

/** The pictures of one area as the compositor draws them. */
export interface Frames {
  /** The next picture, or undefined when nothing is drawn for `ms`. */
  next(ms: number): Promise<Picture | undefined>;
  now(): number;
}

export interface Change {
  box: Box;
  /** `undone`: it looks as before again. `animation`: nothing changed but a spinner, which goes on. */
  kind: "lasting" | "undone" | "animation";
  afterMs: number;
  /** Undefined when it was still changing at the deadline. */
  settledAfterMs?: number;
}

/** Longer than any caret stays on or off. */
const LONGEST_BLINK_MS = 1300;

/** Follows one area from `picture` on. It sleeps until the compositor draws, and never polls. */
export class Watcher {
  private readonly motion = new Motion();

  constructor(
    private readonly frames: Frames,
    public picture: Picture,
  ) {}

  /** Waits until only carets and spinners have moved for `quietMs`. Returns since when, or undefined after `limitMs`. */
  async settle(quietMs: number, limitMs: number): Promise<number | undefined> {
    let stillSince = this.frames.now();
    const deadline = stillSince + limitMs;
    for (;;) {
      const now = this.frames.now();
      if (now >= stillSince + quietMs) return stillSince;
      if (now >= deadline) return undefined;
      const patches = await this.advance(Math.min(stillSince + quietMs, deadline) - now);
      if (this.motion.advances(patches)) stillSince = this.frames.now();
    }
  }

  /** Waits until the area differs from `baseline` by more than a blink, and then for it to settle. */
  async change(baseline: Picture, quietMs: number, timeoutMs: number): Promise<Change | undefined> {
    const start = this.frames.now();
    const first = await this.departure(baseline, start + timeoutMs);
    if (!first) return undefined;
    const afterMs = this.frames.now() - start;
    const stillSince = await this.settle(quietMs, timeoutMs - afterMs);
    const times = { afterMs, settledAfterMs: stillSince === undefined ? undefined : stillSince - start };
    const all = difference(baseline, this.picture);
    const lasting = all.filter(({ box }) => !this.motion.animates(box));
    if (lasting.length > 0) return { ...times, kind: "lasting", box: boxOf(lasting) };
    const animated = first.every(({ box }) => this.motion.animates(box));
    return { ...times, kind: animated ? "animation" : "undone", box: boxOf([...first, ...all]) };
  }

  /** A mark that looks like a caret counts once it has outlasted a blink, unless it was seen blinking. */
  private async departure(baseline: Picture, deadline: number): Promise<Patch[] | undefined> {
    let patches = difference(baseline, this.picture);
    let drawnAt = this.frames.now();
    this.motion.advances(patches);
    for (;;) {
      const now = this.frames.now();
      if (!patches.every(looksLikeCaret)) return patches;
      const doubtful = patches.some(({ box }) => !this.motion.animates(box));
      if (doubtful && now >= drawnAt + LONGEST_BLINK_MS) return patches;
      if (now >= deadline) return undefined;
      const step = await this.advance(Math.min(doubtful ? drawnAt + LONGEST_BLINK_MS : deadline, deadline) - now);
      if (step.length === 0) continue;
      this.motion.advances(step);
      if (!step.every(({ box }) => this.motion.animates(box))) drawnAt = this.frames.now();
      patches = difference(baseline, this.picture);
    }
  }

  private async advance(ms: number): Promise<Patch[]> {
    const before = this.picture;
    this.picture = (await this.frames.next(ms)) ?? before;
    return this.picture === before ? [] : difference(before, this.picture);
  }
}

function boxOf(patches: readonly Patch[]): Box {
  return enclosing(patches.map(({ box }) => box));
}
