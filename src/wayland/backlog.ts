import { closeSync, readSync, writeSync } from "node:fs";
import { openSocketDiagnostics } from "../../native/libc";
import { sleep } from "../base/deadline";
import { Failure } from "../base/failure";
import type { Connection } from "./connection";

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

/** For each client of a socket, by inode: the bytes sent to it and not yet read. Undefined if the kernel will not say. */
function unreadBytes(socketPath: string): Map<number, number> | undefined {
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
          if (type === QUEUES && path === socketPath)
            unread.set(reply.readUInt32LE(at + 20), reply.readUInt32LE(field + 8));
        }
      }
    }
  } finally {
    closeSync(fd);
  }
}

/** Where the kernel tells us nothing, this is how long we give an application instead. */
const BLIND_WAIT_MS = 8;
/** Far below the 200 kB at which a socket is full. */
const UNREAD_LIMIT = 32_768;
export const STALL_LIMIT_MS = 10_000;

/**
 * What the receivers of one call's input have not yet read. A compositor drops a client whose socket fills up, with its
 * unsaved work, and Wayland has no flow control from one client to another, so we ask the kernel.
 */
export class Backlog {
  /** The sockets that filled while we sent. Others may be full too, as a suspended program's is, and do not count. */
  private readonly receivers = new Set<number>();
  private unread: Map<number, number> | undefined;

  constructor(private readonly connection: Connection) {}

  /** Runs `send`, which must wait for the compositor, and notes whom it reached. */
  async track(send: () => Promise<void>): Promise<void> {
    const before = unreadBytes(this.connection.path);
    await send();
    // The compositor may answer us before it writes to the others.
    await this.connection.sync();
    this.unread = unreadBytes(this.connection.path);
    for (const [inode, bytes] of this.unread ?? []) if (bytes > (before?.get(inode) ?? 0)) this.receivers.add(inode);
  }

  /** Waits until no receiver has more than `bytes` unread. False when `ms` pass first. */
  async fallsTo(bytes: number, ms: number, signal?: AbortSignal): Promise<boolean> {
    if (!this.unread) return sleep(BLIND_WAIT_MS, signal).then(() => true);
    const start = performance.now();
    while (this.receivers.values().some((inode) => (this.unread?.get(inode) ?? 0) > bytes)) {
      const waited = performance.now() - start;
      if (waited > ms) return false;
      await sleep(Math.max(1, waited / 8), signal);
      this.unread = unreadBytes(this.connection.path);
    }
    return true;
  }

  /** Waits until there is room for more, or with `all` until everything has been read. */
  async requireReading(signal: AbortSignal, all = false): Promise<void> {
    if (await this.fallsTo(all ? 0 : UNREAD_LIMIT, STALL_LIMIT_MS, signal)) return;
    throw new Failure(`The application has read no input for ${STALL_LIMIT_MS / 1000} s; it may be frozen.`);
  }
}
