import type { WaylandObject } from "../../native/wayland";
import { Failure } from "../base/failure";
import { type Size, TRANSFORMS, type Transform } from "../base/geometry";
import { type BufferShape, bufferPool, type SharedBuffer } from "./buffers";
import type { Connection } from "./connection";
import type { WaylandOutput } from "./outputs";
import { chooseFormat, type PixelFormat } from "./pixel-formats";

const Y_INVERT = 1;
const SESSION_STOPPED = 2;
const ATTEMPTS = 4;
const REFUSED = "The compositor refused or ended the capture: its target may be gone, off or protected from capture.";

/** Pixels as the compositor delivered them. They are valid until the source's next frame or its disposal. */
export interface Frame extends Size {
  bytes: Uint8Array;
  stride: number;
  format: PixelFormat;
  transform: Transform;
  bottomUp: boolean;
}

/** Frames of one output or window. The first comes at once, later ones on damage: the caller sets the deadline. */
export abstract class FrameSource implements Disposable {
  protected readonly owned = new DisposableStack();
  /** The frame that the compositor may still be drawing into our buffer. */
  protected pending: Disposable | undefined;
  private buffer: SharedBuffer | undefined;
  private abandon: ((reason: Failure) => void) | undefined;

  constructor(protected readonly connection: Connection) {}

  async next(): Promise<Frame> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const frame = await this.copy();
      if (frame && !this.owned.disposed) return frame;
      // A failed copy is usually a change of size, whose announcement comes first.
      await this.connection.sync();
      if (this.owned.disposed) break;
    }
    throw new Failure(REFUSED);
  }

  protected abstract copy(): Promise<Frame | undefined>;

  /** Waits for the event that `listen` asks for, unless the source or its connection ends first. */
  protected event<T>(listen: (resolve: (value: T) => void) => void): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    this.abandon = reject;
    listen(resolve);
    return this.connection.whileOpen(promise);
  }

  protected stop(): void {
    this.abandon?.(new Failure(REFUSED));
  }

  protected bufferFor(shape: BufferShape): SharedBuffer {
    if (this.owned.disposed || shape.width <= 0 || shape.height <= 0) throw new Failure(REFUSED);
    const pool = bufferPool(this.connection);
    pool.giveBack(this.buffer);
    this.buffer = undefined;
    this.buffer = pool.take(shape);
    return this.buffer;
  }

  [Symbol.dispose](): void {
    this.stop();
    this.pending?.[Symbol.dispose]();
    this.owned.dispose();
    bufferPool(this.connection).giveBack(this.buffer);
    this.buffer = undefined;
    this.connection.flush();
  }
}

class ImageCopySource extends FrameSource {
  private readonly session: WaylandObject<"ext_image_copy_capture_session_v1">;
  private constraints: (Size & { formats: number[] }) | undefined;
  private announced: (() => void) | undefined;
  private stopped = false;

  constructor(connection: Connection, source: WaylandObject<"ext_image_capture_source_v1">) {
    super(connection);
    this.owned.use(source);
    this.session = this.owned.use(
      connection.global("ext_image_copy_capture_manager_v1").request("create_session", source, 0),
    );
    let next = { width: 0, height: 0, formats: [] as number[] };
    this.session.on({
      buffer_size: (width, height) => Object.assign(next, { width, height }),
      shm_format: (code) => next.formats.push(code),
      done: () => {
        this.constraints = next;
        next = { ...next, formats: [] };
        this.announced?.();
      },
      stopped: () => {
        this.stopped = true;
        this.stop();
      },
    });
  }

  protected async copy(): Promise<Frame | undefined> {
    if (!this.constraints && !this.stopped) await this.event<void>((resolve) => (this.announced = resolve));
    if (!this.constraints || this.stopped) throw new Failure(REFUSED);
    const { width, height, formats } = this.constraints;
    const { code, format } = chooseFormat(formats);
    const stride = width * format.bytes;
    const { object, memory } = this.bufferFor({ width, height, stride, code });
    using frame = this.session.request("create_frame");
    this.pending = frame;
    let transform: Transform = "normal";
    const copied = await this.event<boolean>((resolve) => {
      frame.on({
        transform: (value) => (transform = TRANSFORMS[value] ?? "normal"),
        ready: () => resolve(true),
        failed: (reason) => (reason === SESSION_STOPPED ? this.stop() : resolve(false)),
      });
      frame.request("attach_buffer", object);
      frame.request("damage_buffer", 0, 0, width, height);
      frame.request("capture");
    });
    return copied ? { bytes: memory.bytes, width, height, stride, format, transform, bottomUp: false } : undefined;
  }
}

class ScreencopySource extends FrameSource {
  // Damage is tracked for each manager, so sources that shared one would take each other's.
  private readonly manager = this.owned.use(this.connection.bind("zwlr_screencopy_manager_v1"));
  private first = true;

  constructor(
    connection: Connection,
    private readonly output: WaylandOutput,
  ) {
    super(connection);
  }

  protected async copy(): Promise<Frame | undefined> {
    using frame = this.manager.request("capture_output", 0, this.output.object);
    this.pending = frame;
    const shapes: BufferShape[] = [];
    let failed = false;
    frame.on({
      buffer: (code, width, height, stride) => shapes.push({ code, width, height, stride }),
      failed: () => (failed = true),
    });
    await this.connection.sync();
    if (failed) return undefined;
    const { code, format } = chooseFormat(shapes.map((shape) => shape.code));
    const shape = shapes.find((each) => each.code === code);
    if (!shape) return undefined;
    const { object, memory } = this.bufferFor(shape);
    let bottomUp = false;
    const copied = await this.event<boolean>((resolve) => {
      frame.on({
        flags: (flags) => (bottomUp = (flags & Y_INVERT) !== 0),
        ready: () => resolve(true),
        failed: () => resolve(false),
      });
      frame.request(this.first || frame.version < 2 ? "copy" : "copy_with_damage", object);
    });
    this.first &&= !copied;
    return copied ? { ...shape, bytes: memory.bytes, format, transform: this.output.transform, bottomUp } : undefined;
  }
}

export function outputFrames(connection: Connection, output: WaylandOutput): FrameSource {
  const manager = "ext_output_image_capture_source_manager_v1";
  if (!connection.offers(manager)) return new ScreencopySource(connection, output);
  return new ImageCopySource(connection, connection.global(manager).request("create_source", output.object));
}

export function capturesWindows(connection: Connection): boolean {
  return connection.offers("ext_foreign_toplevel_image_capture_source_manager_v1");
}

export async function windowFrames(connection: Connection, identifier: string): Promise<FrameSource> {
  // A list of its own, closed at once: one left open would wake us at every change of title.
  using handles = new DisposableStack();
  const list = handles.use(connection.bind("ext_foreign_toplevel_list_v1"));
  let wanted: WaylandObject<"ext_foreign_toplevel_handle_v1"> | undefined;
  list.on({
    toplevel: (handle) =>
      handles.use(handle).on({ identifier: (id) => (wanted = id === identifier ? handle : wanted) }),
  });
  list.request("stop");
  await connection.sync();
  if (!wanted)
    throw new Failure("Nothing was captured: the window has closed, or the compositor does not offer it for capture.");
  const manager = connection.global("ext_foreign_toplevel_image_capture_source_manager_v1");
  return new ImageCopySource(connection, manager.request("create_source", wanted));
}
