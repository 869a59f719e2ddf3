import { dlopen } from "bun:ffi";

const EXCLUSIVE_WITHOUT_WAITING = 2 | 4;

let flock: ((descriptor: number, operation: number) => number) | undefined;

/** The kernel releases the lock when the descriptor closes, however the process ends. */
export function tryLock(descriptor: number): boolean {
  flock ??= dlopen("libc.so.6", { flock: { args: ["i32", "i32"], returns: "i32" } }).symbols.flock;
  return flock(descriptor, EXCLUSIVE_WITHOUT_WAITING) === 0;
}
