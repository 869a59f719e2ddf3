import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Environment } from "../base/program";
import { CURRENT_MERGING } from "./binary";
import { loadConfig, userConfigPath } from "./files";

interface Backup {
  path: string;
  seconds: number;
  count: number;
}

/** Ours, newest first. A suffix that is no Unix time up to now, such as a date, marks someone else's. */
export function backupsOf(path: string): Backup[] {
  const prefix = `${basename(path)}.bak-`;
  return readdirSync(dirname(path), { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.startsWith(prefix))
    .map(({ name }) => {
      const [, seconds, count = 1] = /^([1-9]\d{9})(?:-(\d{1,4}))?$/.exec(name.slice(prefix.length)) ?? [];
      return { path: join(dirname(path), name), seconds: Number(seconds), count: Number(count) };
    })
    .filter(({ seconds }) => seconds <= Date.now() / 1000)
    .sort((a, b) => b.seconds - a.seconds || b.count - a.count);
}

export function nextBackup(path: string, [newest]: Backup[]): string {
  const seconds = Math.floor(Date.now() / 1000);
  return `${path}.bak-${seconds}${newest?.seconds === seconds ? `-${newest.count + 1}` : ""}`;
}

/** Our backups of the user's config and its includes. Needs no `umbriel` command. */
export async function configBackups(env: Environment): Promise<string[]> {
  const path = userConfigPath(env);
  if (!existsSync(path)) return [];
  const { files } = await loadConfig({ env, merging: async () => CURRENT_MERGING }, path);
  return files.flatMap(({ realPath }) => backupsOf(realPath)).map((backup) => backup.path);
}
