import { closeSync, readSync, writeSync } from "node:fs";
import { openSocketDiagnostics } from "../../native/libc";
import { sleep } from "../base/deadline";

// From linux/netlink.h and linux/unix_diag.h.
const SOCK_DIAG_BY_FAMILY = 20;
const REQUEST_DUMP = 0x301;
const ESTABLISHED = 1 << 1;
const SHOW_NAME_AND_QUEUES = 0x01 | 0x10;
const NAME = 0;
const QUEUES = 4;

let reply: Buffer | undefined;

function request(): Buffer {
  const message = Buffer.alloc(40);
  message.writeUInt32LE(message.length);
  message.writeUInt16LE(SOCK_DIAG_BY_FAMILY, 4);
  message.writeUInt16LE(REQUEST_DUMP, 6);
  message.writeUInt8(1, 16);
  message.writeUInt32LE(ESTABLISHED, 20);
  message.writeUInt32LE(SHOW_NAME_AND_QUEUES, 28);
  return message;
}

function aligned(length: number): number {
  return (length + 3) & ~3;
}

/** For each client of a matching socket, by inode: the bytes sent to it and not yet read. Undefined if the kernel will not say. */
function unreadBytes(matches: (path: string) => boolean): Map<number, number> | undefined {
  const fd = openSocketDiagnostics();
  if (fd === undefined) return undefined;
  reply ??= Buffer.alloc(32768);
  const unread = new Map<number, number>();
  try {
    writeSync(fd, request());
    for (;;) {
      const size = readSync(fd, reply);
      for (let at = 0; at < size; at += aligned(reply.readUInt32LE(at))) {
        if (reply.readUInt16LE(at + 4) !== SOCK_DIAG_BY_FAMILY) return unread.size > 0 ? unread : undefined;
        const end = at + reply.readUInt32LE(at);
        let path = "";
        for (let field = at + 32; field < end; field += aligned(reply.readUInt16LE(field))) {
          const type = reply.readUInt16LE(field + 2);
          if (type === NAME)
            path = reply.toString("utf8", field + 4, field + reply.readUInt16LE(field)).replaceAll("\0", "");
          if (type === QUEUES && matches(path)) unread.set(reply.readUInt32LE(at + 20), reply.readUInt32LE(field + 8));
        }
      }
    }
  } finally {
    closeSync(fd);
  }
}

/** Where the kernel tells us nothing, this is how long we give an application instead. */
const BLIND_WAIT_MS = 8;

/**
 * What applications have been sent and have not yet read, since this was made. A compositor drops a client whose socket
 * fills up, and Wayland has no flow control from one client to another, so we ask the kernel.
 */
export class Backlog {
  private readonly floors: Map<number, number> | undefined;

  constructor(private readonly displayPath: string) {
    this.floors = this.read();
  }

  /** Waits until no application has more than `bytes` of it unread. False when `ms` pass first. */
  async fallsTo(bytes: number, ms: number, signal?: AbortSignal): Promise<boolean> {
    const { floors } = this;
    if (!floors) return sleep(BLIND_WAIT_MS, signal).then(() => true);
    const start = performance.now();
    for (;;) {
      let behind = false;
      for (const [inode, unread] of this.read() ?? []) {
        // One that was frozen before we began is not our receiver.
        const floor = Math.min(floors.get(inode) ?? 0, unread);
        floors.set(inode, floor);
        behind ||= unread - floor > bytes;
      }
      const waited = performance.now() - start;
      if (!behind || waited > ms) return !behind;
      await sleep(Math.max(1, waited / 8), signal);
    }
  }

  private read(): Map<number, number> | undefined {
    return unreadBytes((path) => path === this.displayPath || path.startsWith("/tmp/.X11-unix/"));
  }
}
