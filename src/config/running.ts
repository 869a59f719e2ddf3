import { realpathSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { listenerOf } from "../../native/libc";
import { Failure, quoted } from "../base/failure";
import { environmentOf, programOf, readProcessFile } from "../base/processes";
import type { Environment } from "../base/program";

/** What decides which files Umbriel reads. */
export interface Start {
  env: Environment;
  /** The file given with `-c`. */
  givenConfig?: string;
}

/**
 * How the running Umbriel was started, since no query reports its config. Our own variables will not do: harnesses
 * strip XDG_CONFIG_HOME, and shells set it after the compositor has begun.
 */
export function startOf(own: Environment): Start {
  const { PATH, UMBRIEL_SOCKET } = own;
  const pid = UMBRIEL_SOCKET && listenerOf(UMBRIEL_SOCKET);
  if (!pid || !programOf(pid).includes("umbriel")) return { env: own };
  const started = environmentOf(pid);
  // A process that holds capabilities hides its environment, but not its command line.
  const env = started.HOME ? { ...started, PATH, UMBRIEL_SOCKET } : own;
  const options = [...(readProcessFile(pid, "cmdline") ?? "").matchAll(/\0(-[cs])\0([^\0]*)/g)];
  const given = options.findLast(([, option]) => option === "-c")?.[2];
  return { env, givenConfig: given && (isAbsolute(given) ? resolve(given) : besideProcess(pid, given)) };
}

function besideProcess(pid: number, path: string): string {
  try {
    return resolve(realpathSync(`/proc/${pid}/cwd`), path);
  } catch {
    throw new Failure(`Umbriel was started with -c ${quoted(path)}, in a folder that cannot be found out.`);
  }
}
