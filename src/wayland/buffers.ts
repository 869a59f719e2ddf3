import { SharedMemory } from "../../native/libc";
import type { WaylandObject } from "../../native/wayland";
import type { Size } from "../base/geometry";
import type { Connection } from "./connection";

const SPARE_LIMIT = 3;
const SPARE_LIFE_MS = 60_000;

export interface BufferShape extends Size {
  stride: number;
  code: number;
}

export interface SharedBuffer {
  shape: string;
  object: WaylandObject<"wl_buffer">;
  memory: SharedMemory;
}

/** Keeps a few buffers for a while, since filling fresh memory takes longer than a capture. */
class BufferPool {
  private readonly spare: SharedBuffer[] = [];
  private readonly expiry = setTimeout(() => this.trim(0), SPARE_LIFE_MS).unref();
  private limit = SPARE_LIMIT;

  constructor(private readonly connection: Connection) {
    connection.onClosed(() => {
      this.limit = 0;
      this.trim(0);
    });
  }

  take({ width, height, stride, code }: BufferShape): SharedBuffer {
    const shape = [width, height, stride, code].join();
    const index = this.spare.findIndex((buffer) => buffer.shape === shape);
    const [kept] = index < 0 ? [] : this.spare.splice(index, 1);
    if (kept) return kept;
    const shm = this.connection.global("wl_shm");
    const memory = new SharedMemory(stride * height);
    using pool = shm.request("create_pool", memory.fd, stride * height);
    return { shape, memory, object: pool.request("create_buffer", 0, width, height, stride, code) };
  }

  giveBack(buffer: SharedBuffer | undefined): void {
    if (!buffer) return;
    this.spare.push(buffer);
    this.trim(this.limit);
    this.expiry.refresh();
  }

  private trim(kept: number): void {
    for (const { object, memory } of this.spare.splice(0, Math.max(0, this.spare.length - kept))) {
      object[Symbol.dispose]();
      memory[Symbol.dispose]();
    }
    this.connection.flush();
  }
}

function createPool(connection: Connection): BufferPool {
  return new BufferPool(connection);
}

export function bufferPool(connection: Connection): BufferPool {
  return connection.once(createPool);
}
