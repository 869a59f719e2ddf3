import { withDeadline, within } from "../base/deadline";
import { Failure } from "../base/failure";
import { type Box, intersection, sameBox } from "../base/geometry";
import type { Desktop } from "../desktop/desktop";
import { capturesWindows, type Frame, type FrameSource, outputFrames, windowFrames } from "../wayland/capture";
import type { Connection } from "../wayland/connection";
import { scaleOf } from "../wayland/outputs";
import { type Area, type AreaRequest, resolveArea } from "./area";
import { compose, densityOf } from "./compose";
import { discard, type Picture } from "./picture";
import { uprightPicture, uprightSize } from "./upright";

const FRAME_LIMIT_MS = 5000;
const NO_FRAME = `No picture came within ${FRAME_LIMIT_MS / 1000} s. The screen may be off, or the compositor may be asking the user's permission.`;

export interface Capture {
  area: Area;
  picture: Picture;
  at: Date;
  /** What makes this picture less than a plain view of the screen. */
  notes: string[];
}

export interface CaptureOptions {
  signal?: AbortSignal;
  /** Across outputs of mixed scale, use the lowest rather than the highest: enough for an image that will be shrunk. */
  coarse?: boolean;
}

/** One output or window that the area is seen through, and its latest piece of the picture. */
interface Feed {
  source: FrameSource;
  cut(frame: Frame): Picture;
  piece?: Picture;
  pending?: Promise<void>;
}

/** Pictures of an area: one at once, then one each time the compositor redraws. Dispose of it when done. */
export class AreaWatch implements Disposable {
  private feeds: Feed[] = [];
  private notes: string[] = [];
  private hotplug: Disposable | undefined;
  private fresh = false;
  private failure: unknown;
  private wake: (() => void) | undefined;
  /** The picture that `open` took, until `next` gives a later one. */
  latest!: Capture;

  static async open(desktop: Desktop, request: AreaRequest, options: CaptureOptions = {}): Promise<AreaWatch> {
    await desktop.compositor.settle?.(options.signal);
    const watch = new AreaWatch(desktop, request, await resolveArea(desktop, request), options);
    try {
      // A frame that waits on an unplugged output may never be answered.
      watch.hotplug = (await desktop.wayland()).onGlobalsChanged(() => watch.nudge());
      await watch.start();
      return watch;
    } catch (error) {
      watch[Symbol.dispose]();
      throw error;
    }
  }

  private constructor(
    private readonly desktop: Desktop,
    private readonly request: AreaRequest,
    private area: Area,
    private readonly options: CaptureOptions,
  ) {}

  /** Undefined when nothing is redrawn within `ms`. A redraw need not change a pixel. Each picture may be kept. */
  async next(ms: number, signal = this.options.signal): Promise<Capture | undefined> {
    for (const feed of this.feeds) this.pull(feed);
    if (!this.fresh && !this.failure) await within(new Promise<void>((resolve) => (this.wake = resolve)), ms, signal);
    if (!this.fresh && !this.failure) return undefined;
    // The window may have moved or closed, an output may have changed, or the screen may have locked.
    const area = await resolveArea(this.desktop, this.request);
    const moved = layoutOf(area) !== layoutOf(this.area);
    this.area = area;
    if (moved || this.failure) await this.start();
    else this.publish();
    return this.latest;
  }

  private async start(): Promise<void> {
    const connection = await this.desktop.wayland();
    const { window, shown, box, coveredBy } = this.area;
    if (!window) return this.read(outputFeeds(connection, this.area, box), []);
    if (window.captureId && capturesWindows(connection)) {
      await this.readWindow(connection, window.captureId);
      const { picture } = this.latest;
      const inFullView = shown && sameBox(shown, box) && !coveredBy;
      const scale = Math.max(...this.area.outputs.map(scaleOf));
      // The window's own picture grows with an overhanging menu, and some compositors draw it at scale 1 only.
      if (!inFullView || (sameShape(picture, box) && densityOf(picture) > scale - 0.05)) return;
    }
    if (!shown) {
      const why = `${this.desktop.compositor.name} here can capture only what is on screen`;
      throw new Failure(`Nothing was captured: ${this.area.label} is hidden, and ${why}. Show it with focus_window.`);
    }
    const notes = [
      ...(coveredBy ? [`${coveredBy} lies in front of it and shows in the picture`] : []),
      ...(sameBox(shown, box) ? [] : ["only the part on screen is shown"]),
    ];
    return this.read(outputFeeds(connection, this.area, shown), notes);
  }

  private async readWindow(connection: Connection, identifier: string): Promise<void> {
    const { box, shown } = this.area;
    const cut = (frame: Frame): Picture => {
      const size = uprightSize(frame);
      if (sameShape(size, box)) return uprightPicture(frame, box);
      const density = Math.min(size.width / box.width, size.height / box.height);
      return uprightPicture(frame, {
        ...box,
        width: Math.round(size.width / density),
        height: Math.round(size.height / density),
      });
    };
    const notes = shown ? [] : ["the window is hidden, so it may have stopped drawing and this picture may be old"];
    await this.read([{ source: await windowFrames(connection, identifier), cut }], notes);
  }

  private async read(feeds: Feed[], notes: string[]): Promise<void> {
    this.closeFeeds();
    Object.assign(this, { feeds, notes, failure: undefined });
    await withDeadline(
      Promise.all(feeds.map((feed) => this.pull(feed))),
      FRAME_LIMIT_MS,
      NO_FRAME,
      this.options.signal,
    );
    if (this.failure) throw this.failure;
    this.publish();
  }

  private pull(feed: Feed): Promise<void> {
    const take = async (): Promise<void> => {
      try {
        feed.piece = feed.cut(await feed.source.next());
        this.fresh = true;
      } catch (error) {
        if (!this.feeds.includes(feed)) return;
        this.failure = error;
      }
      feed.pending = undefined;
      this.wake?.();
    };
    feed.pending ??= take();
    return feed.pending;
  }

  private publish(): void {
    const pieces = this.feeds.flatMap(({ piece }) => piece ?? []);
    const density = (this.options.coarse ? Math.min : Math.max)(...pieces.map(densityOf));
    const covers = (this.area.window && pieces[0]?.covers) || this.area.box;
    this.fresh = false;
    this.latest = { area: this.area, picture: compose(pieces, covers, density), at: new Date(), notes: this.notes };
  }

  /** Frees what `latest` was composed from. */
  discardPieces(): void {
    for (const { piece } of this.feeds) if (piece && piece !== this.latest.picture) discard(piece);
  }

  private nudge(): void {
    this.fresh = true;
    this.wake?.();
  }

  [Symbol.dispose](): void {
    this.hotplug?.[Symbol.dispose]();
    this.closeFeeds();
  }

  private closeFeeds(): void {
    for (const { source } of this.feeds.splice(0)) source[Symbol.dispose]();
  }
}

export async function captureArea(desktop: Desktop, request: AreaRequest, options?: CaptureOptions): Promise<Capture> {
  using watch = await AreaWatch.open(desktop, request, options);
  watch.discardPieces();
  return watch.latest;
}

function outputFeeds(connection: Connection, { outputs }: Area, box: Box): Feed[] {
  return outputs.flatMap((output) => {
    const covers = output.box;
    const wanted = intersection(covers, box);
    return wanted
      ? [{ source: outputFrames(connection, output), cut: (frame) => uprightPicture(frame, covers, wanted) }]
      : [];
  });
}

function sameShape(pixels: { width: number; height: number }, box: Box): boolean {
  const density = pixels.width / box.width;
  return Math.abs(pixels.height - box.height * density) <= 1 + (density * box.height) / box.width;
}

function layoutOf({ box, shown, coveredBy, outputs }: Area): string {
  return JSON.stringify([box, shown, coveredBy, outputs.map(({ name, box, transform }) => [name, box, transform])]);
}
