import { existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Environment } from "../base/program";
import { CURRENT_MERGING } from "./binary";
import { loadConfig, userConfigPath } from "./files";

interface Backup {
  path: string;
  seconds: number;
  count: number;
}

/** Files named as our backups are, newest first. */
export function backupsOf(path: string): Backup[] {
  const prefix = `${basename(path)}.bak-`;
  return readdirSync(dirname(path))
    .filter((name) => name.startsWith(prefix))
    .map((name) => {
      const [, seconds, count = 1] = /^([1-9]\d{9})(?:-(\d{1,4}))?$/.exec(name.slice(prefix.length)) ?? [];
      return { path: join(dirname(path), name), seconds: Number(seconds), count: Number(count) };
    })
    .filter(({ seconds }) => seconds <= Date.now() / 1000)
    .sort((a, b) => b.seconds - a.seconds || b.count - a.count);
}

export function nextBackup(path: string, [newest]: Backup[]): Backup {
  const seconds = Math.floor(Date.now() / 1000);
  const count = newest?.seconds === seconds ? newest.count + 1 : 1;
  return { path: `${path}.bak-${seconds}${count > 1 ? `-${count}` : ""}`, seconds, count };
}

// People name their own copies the same way, with `date +%s`. Ours are dated exactly half a second after the time in
// their name, which needs no record elsewhere. One that loses the mark is merely kept.
export function markAsOurs(file: string, { seconds }: Backup): void {
  utimesSync(file, seconds + 0.5, seconds + 0.5);
}

export function isOurs({ path, seconds }: Backup): boolean {
  return statSync(path, { bigint: true, throwIfNoEntry: false })?.mtimeNs === BigInt(seconds * 1000 + 500) * 1_000_000n;
}

/** The backups of the user's config and its includes. Needs no `umbriel` command. */
export async function configBackups(env: Environment): Promise<string[]> {
  const path = userConfigPath(env);
  if (!existsSync(path)) return [];
  const { files } = await loadConfig({ env, merging: async () => CURRENT_MERGING }, path);
  return files.flatMap(({ realPath }) => backupsOf(realPath)).map((backup) => backup.path);
}
