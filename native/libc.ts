import { dlopen, type Pointer, ptr, read, toArrayBuffer } from "bun:ffi";
import { closeSync, ftruncateSync } from "node:fs";
import { getSystemErrorName } from "node:util";

// These values are the same on x86_64 and aarch64.
const AF_UNIX = 1;
const AF_NETLINK = 16;
const SOCK_STREAM = 1;
const SOCK_DGRAM = 2;
const NETLINK_SOCK_DIAG = 4;
const SOL_SOCKET = 1;
const SO_PEERCRED = 17;
const O_NONBLOCK = 0o4000;
const O_ASYNC = 0o20000;
const O_CLOEXEC = 0o2000000;
const F_GETFL = 3;
const F_SETFL = 4;
const F_SETOWN = 8;
const POLLIN = 1;
const MFD_CLOEXEC = 1;
const PROT_READ_WRITE = 3;
const MAP_SHARED = 1;
const MAP_FAILED = -1;
const LOCK_EXCLUSIVE_NONBLOCKING = 6;
const SOCKET_PATH_LIMIT = 107;

const SIGNATURES = {
  __errno_location: { args: [], returns: "ptr" },
  socket: { args: ["i32", "i32", "i32"], returns: "i32" },
  connect: { args: ["i32", "ptr", "u32"], returns: "i32" },
  getsockopt: { args: ["i32", "i32", "i32", "ptr", "ptr"], returns: "i32" },
  fcntl: { args: ["i32", "i32", "i64"], returns: "i32" },
  flock: { args: ["i32", "i32"], returns: "i32" },
  poll: { args: ["ptr", "u64", "i32"], returns: "i32" },
  pipe2: { args: ["ptr", "i32"], returns: "i32" },
  memfd_create: { args: ["ptr", "u32"], returns: "i32" },
  mmap: { args: ["ptr", "u64", "i32", "i32", "i32", "i64"], returns: "i64" },
  munmap: { args: ["ptr", "u64"], returns: "i32" },
} as const;

let library: ReturnType<typeof dlopen<typeof SIGNATURES>> | undefined;
let errnoAddress: Pointer;

function libc(): NonNullable<typeof library>["symbols"] {
  if (!library) {
    library = dlopen("libc.so.6", SIGNATURES);
    errnoAddress = library.symbols.__errno_location() as Pointer;
  }
  return library.symbols;
}

/** The name of the error that the last native call set, such as "EAGAIN". */
function lastError(): string {
  const errno = read.i32(errnoAddress);
  return errno > 0 ? getSystemErrorName(-errno) : "";
}

function checked(result: number, call: string): number {
  if (result < 0) throw new Error(`${call} failed: ${lastError()}`);
  return result;
}

/** A non-blocking connection to a Unix socket; "busy" when its queue is full, undefined when nobody listens. */
export function connectSocket(path: string): number | "busy" | undefined {
  if (Buffer.byteLength(path) > SOCKET_PATH_LIMIT) return undefined;
  const address = Buffer.alloc(SOCKET_PATH_LIMIT + 3);
  address.writeUInt16LE(AF_UNIX);
  address.write(path, 2);
  const fd = checked(libc().socket(AF_UNIX, SOCK_STREAM | O_NONBLOCK | O_CLOEXEC, 0), "socket");
  if (libc().connect(fd, address, address.length) === 0) return fd;
  const busy = lastError() === "EAGAIN";
  closeSync(fd);
  return busy ? "busy" : undefined;
}

/** The process that listens on a Unix socket: 0 when it cannot be told, undefined when there is none. */
export function listenerOf(path: string): number | undefined {
  const fd = connectSocket(path);
  if (typeof fd !== "number") return fd && 0;
  const credentials = new Int32Array(3);
  libc().getsockopt(fd, SOL_SOCKET, SO_PEERCRED, credentials, Uint32Array.of(credentials.byteLength));
  closeSync(fd);
  return credentials[0];
}

/** The kernel's interface for socket statistics, which `ss` uses too. Undefined where a sandbox forbids it. */
export function openSocketDiagnostics(): number | undefined {
  const fd = libc().socket(AF_NETLINK, SOCK_DGRAM | O_NONBLOCK | O_CLOEXEC, NETLINK_SOCK_DIAG);
  return fd < 0 ? undefined : fd;
}

/** Makes `fd` non-blocking, and has the kernel send us SIGIO whenever it becomes readable or writable again. */
export function signalWhenReady(fd: number): void {
  checked(libc().fcntl(fd, F_SETOWN, process.pid), "fcntl");
  checked(libc().fcntl(fd, F_SETFL, libc().fcntl(fd, F_GETFL, 0) | O_NONBLOCK | O_ASYNC), "fcntl");
}

/** True when a read would not block: there is data, or the other end has gone. */
export function isReadable(fd: number): boolean {
  return libc().poll(Int32Array.of(fd, POLLIN), 1, 0) > 0;
}

/** Takes an exclusive lock if it is free. Closing `fd`, or dying, releases it. */
export function tryLock(fd: number): boolean {
  return libc().flock(fd, LOCK_EXCLUSIVE_NONBLOCKING) === 0;
}

export function createPipe(): { readFd: number; writeFd: number } {
  const fds = new Int32Array(2);
  checked(libc().pipe2(fds, O_CLOEXEC), "pipe2");
  const [readFd = -1, writeFd = -1] = fds;
  return { readFd, writeFd };
}

export function createMemoryFile(): number {
  return checked(libc().memfd_create(Buffer.from("umbriel-mcp\0"), MFD_CLOEXEC), "memfd_create");
}

/** Memory that a compositor can draw into. No view of `bytes` may be used after disposal. */
export class SharedMemory implements Disposable {
  readonly fd = createMemoryFile();
  readonly bytes: Uint8Array;
  private disposed = false;

  constructor(size: number) {
    ftruncateSync(this.fd, size);
    const address = Number(libc().mmap(null, size, PROT_READ_WRITE, MAP_SHARED, this.fd, 0));
    if (address === MAP_FAILED) {
      closeSync(this.fd);
      throw new Error(`Could not map ${size} bytes of memory.`);
    }
    this.bytes = new Uint8Array(toArrayBuffer(address as Pointer, 0, size));
  }

  [Symbol.dispose](): void {
    if (this.disposed) return;
    this.disposed = true;
    libc().munmap(ptr(this.bytes), this.bytes.length);
    closeSync(this.fd);
  }
}
