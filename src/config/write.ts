import {
  chmodSync,
  chownSync,
  closeSync,
  fsyncSync,
  linkSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname } from "node:path";
import { tryLock } from "../../native/libc";
import { sleep } from "../base/deadline";
import { Failure } from "../base/failure";
import { backupsOf, isOurs, markAsOurs, nextBackup } from "./backups";
import { Scratch } from "./scratch";

const LOCK_WAIT_MS = 10_000;

/** Keeps other servers from writing in these folders. Locking the folder itself leaves no file behind. */
export async function lockFolders(folders: string[], signal: AbortSignal): Promise<Disposable> {
  using held = new DisposableStack();
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (const folder of [...new Set(folders.map((each) => realpathSync(each)))].sort()) {
    const descriptor = held.adopt(openSync(folder, "r"), closeSync);
    while (!tryLock(descriptor)) {
      if (Date.now() > deadline) throw new Failure(`Another program has kept ${folder} locked for 10 s.`);
      await sleep(5, signal);
    }
  }
  return held.move();
}

/** Fails if anything has taken the name, even a broken link. */
export function createFile(path: string, text: string): void {
  using scratch = new Scratch();
  linkSync(staged(scratch, path, text), path);
  syncFolder(dirname(path));
}

/** Replaces the file in one step. Unless `keepBackups` is undefined, it first saves a backup and returns its path. */
export function replaceFile(path: string, oldText: string, text: string, keepBackups?: number): string | undefined {
  using scratch = new Scratch();
  const stats = statSync(path);
  const replacement = staged(scratch, path, text, stats);
  const earlier = backupsOf(path);
  const backup = keepBackups === undefined ? undefined : nextBackup(path, earlier);
  if (backup) {
    const copy = staged(scratch, path, oldText, stats);
    markAsOurs(copy, backup);
    renameSync(copy, backup.path);
  }
  renameSync(replacement, path);
  syncFolder(dirname(path));
  const surplus = keepBackups === undefined ? [] : earlier.filter(isOurs).slice(keepBackups - 1);
  for (const each of surplus) rmSync(each.path, { force: true });
  return backup?.path;
}

function staged(scratch: Scratch, path: string, text: string, like?: Stats): string {
  const copy = scratch.reserve(dirname(path), basename(path));
  const descriptor = openSync(copy, "wx", like ? 0o600 : 0o666);
  try {
    writeFileSync(descriptor, text);
    if (like) {
      chownSync(copy, like.uid, like.gid);
      chmodSync(copy, like.mode & 0o7777);
    }
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  return copy;
}

function syncFolder(folder: string): void {
  using stack = new DisposableStack();
  fsyncSync(stack.adopt(openSync(folder, "r"), closeSync));
}
