import { closeSync, readSync, writeSync } from "node:fs";
import { errorCode } from "../base/failure";
import { whenReady } from "./readiness";

const CHUNK_BYTES = 256 * 1024;

export interface Transfer<Outcome> extends Disposable {
  done: Promise<Outcome>;
}

/** Repeats `step` whenever `fd` allows, until it gives an outcome. The descriptor is closed then, or on disposal. */
function transfer<Outcome>(fd: number, step: () => Outcome | undefined): Transfer<Outcome> {
  const { promise: done, resolve, reject } = Promise.withResolvers<Outcome>();
  const held = new DisposableStack();
  held.adopt(fd, closeSync);
  function proceed(): void {
    try {
      let outcome = step();
      while (outcome === undefined) outcome = step();
      resolve(outcome);
    } catch (error) {
      if (errorCode(error) === "EAGAIN") return;
      reject(error);
    }
    held.dispose();
  }
  held.use(whenReady(fd, proceed));
  proceed();
  return { done, [Symbol.dispose]: () => held.dispose() };
}

export function readAll(fd: number, limit: number): Transfer<Buffer | "too large"> {
  const scratch = Buffer.allocUnsafe(CHUNK_BYTES);
  const chunks: Buffer[] = [];
  let size = 0;
  return transfer(fd, () => {
    const count = readSync(fd, scratch);
    if (count === 0) return Buffer.concat(chunks);
    chunks.push(Buffer.from(scratch.subarray(0, count)));
    size += count;
    return size > limit ? "too large" : undefined;
  });
}

export function writeAll(fd: number, bytes: Uint8Array): Transfer<true> {
  let written = 0;
  return transfer(fd, () => {
    if (written === bytes.length) return true;
    written += writeSync(fd, bytes, written);
    return undefined;
  });
}
