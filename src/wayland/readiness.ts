import { signalWhenReady } from "../../native/libc";

// Bun cannot watch a descriptor without reading it, so the kernel signals us: no thread, and no polling while idle.
const watchers = new Set<() => void>();
let listening = false;

/** Calls `ready` whenever `fd` may have become readable or writable. It must do all that it can without blocking. */
export function whenReady(fd: number, ready: () => void): Disposable {
  if (!listening) {
    // Never removed, since a late SIGIO would end the process.
    process.on("SIGIO", () => {
      for (const watcher of watchers) watcher();
    });
    listening = true;
  }
  signalWhenReady(fd);
  watchers.add(ready);
  return { [Symbol.dispose]: () => void watchers.delete(ready) };
}
