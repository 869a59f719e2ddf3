import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { listenerOf } from "../../native/libc";
import { Failure } from "../base/failure";
import { isRunning } from "../base/processes";
import type { Environment } from "../base/program";
import type { Compositor } from "./compositor";
import { IPC_VARIABLES, without } from "./environment";

/** A compositor that answers. */
export interface Found {
  name: Compositor["name"];
  socketPath: string;
  /** 0 when it cannot be told. */
  pid: number;
  /** The path of its Wayland socket. */
  display?: string;
  /** The variable that leads programs to its IPC socket. */
  variable: [name: string, value: string];
}

export interface Discovery {
  chosen: Found;
  others: Found[];
  env: Environment;
}

const UMBRIEL_SOCKET = /^umbriel-(.+)\.sock$/;

/** Finds the one desktop that `env` means, testing each name by connecting. `excluded` processes are never chosen. */
export function discover(env: Environment, excluded: ReadonlySet<number> = new Set()): Discovery {
  const runtime = env.XDG_RUNTIME_DIR ?? "";
  const wanted = env.WAYLAND_DISPLAY ? resolve(runtime, env.WAYLAND_DISPLAY) : undefined;
  const displays = liveDisplays(runtime, wanted);
  const live = liveCompositors(env, runtime, displays);
  const candidates = live.filter(({ pid }) => !excluded.has(pid));
  const liveDisplay = wanted && displays.has(wanted) ? wanted : undefined;
  const chosen = choose(candidates, env, liveDisplay);
  if (!chosen) throw new Failure(missing(live, runtime, liveDisplay));
  chosen.display ??= liveDisplay;
  const [name, value] = chosen.variable;
  const display = chosen.display && dirname(chosen.display) === runtime ? basename(chosen.display) : chosen.display;
  return {
    chosen,
    others: live.filter((found) => found !== chosen && found.pid !== chosen.pid),
    env: { ...without(env, IPC_VARIABLES), [name]: value, WAYLAND_DISPLAY: display },
  };
}

function choose(candidates: Found[], env: Environment, liveDisplay: string | undefined): Found | undefined {
  const named = candidates.filter(({ variable: [name, value] }) => env[name] === value);
  const pool = named.length > 0 ? named : candidates;
  const isAt = ({ display }: Found): boolean => display === liveDisplay || (!display && named.length > 0);
  const fitting = liveDisplay ? pool.filter(isAt) : pool;
  if (fitting.length === 1) return fitting[0];
  if (fitting.length === 0 && named.length === 0) return undefined;
  const choices = candidates.map(({ name, display, variable }) => {
    return `${name} with ${variable.join("=")}${display ? ` and WAYLAND_DISPLAY=${basename(display)}` : ""}`;
  });
  throw new Failure(
    "The environment does not name one desktop, so none was touched. " +
      `Ask the user which to use, and to set its variables for this server: ${choices.join("; or ")}.`,
  );
}

function missing(live: Found[], runtime: string, liveDisplay: string | undefined): string {
  if (liveDisplay && !live.some(({ display }) => display === liveDisplay)) {
    return `The compositor at ${liveDisplay} has no Umbriel, Hyprland or sway socket, and no other is supported.`;
  }
  if (live.length > 0) {
    return "No desktop: the compositor in use has exited. Another one is running, but it is never taken in its place.";
  }
  return (
    `No desktop: no Umbriel, Hyprland or sway socket answers in ${runtime}. Start the server inside a Wayland ` +
    "session, give it XDG_RUNTIME_DIR and WAYLAND_DISPLAY, or start a private desktop with use_desktop."
  );
}

function entries(folder: string, pattern: RegExp): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Each Wayland socket that answers, with its compositor's process. */
function liveDisplays(runtime: string, wanted: string | undefined): Map<string, number> {
  return new Map(listening([wanted, ...entries(runtime, /^wayland-\d+$/)]));
}

function listening(paths: (string | undefined)[]): [path: string, pid: number][] {
  return [...new Set(paths)].flatMap((path) => {
    const pid = path ? listenerOf(path) : undefined;
    return path && pid !== undefined ? [[path, pid]] : [];
  });
}

function liveCompositors(env: Environment, runtime: string, displays: Map<string, number>): Found[] {
  const displayOf = (pid: number): string | undefined => [...displays].find(([, owner]) => pid && owner === pid)?.[0];
  const found: Found[] = [];
  for (const [socketPath, pid] of listening([env.UMBRIEL_SOCKET, ...entries(runtime, UMBRIEL_SOCKET)])) {
    const named = UMBRIEL_SOCKET.exec(basename(socketPath))?.[1];
    const beside = named && join(dirname(socketPath), named);
    const display = displayOf(pid) ?? (beside && existsSync(beside) ? beside : undefined);
    found.push({ name: "Umbriel", socketPath, pid, display, variable: ["UMBRIEL_SOCKET", socketPath] });
  }
  for (const [socketPath, pid] of listening([env.SWAYSOCK, ...entries(runtime, /^sway-ipc\..*\.sock$/)])) {
    found.push({ name: "sway", socketPath, pid, display: displayOf(pid), variable: ["SWAYSOCK", socketPath] });
  }
  // Connecting without a request would freeze Hyprland, so its lock file stands for the socket.
  for (const folder of entries(join(runtime, "hypr"), /./)) {
    const lock = join(folder, "hyprland.lock");
    const socketPath = join(folder, ".socket.sock");
    if (!existsSync(lock) || !existsSync(socketPath)) continue;
    const [pidLine, displayName = ""] = readFileSync(lock, "utf8").split("\n");
    const pid = Number(pidLine);
    if (!isRunning(pid)) continue;
    const display = displays.has(join(runtime, displayName)) ? join(runtime, displayName) : undefined;
    found.push({
      name: "Hyprland",
      socketPath,
      pid,
      display,
      variable: ["HYPRLAND_INSTANCE_SIGNATURE", basename(folder)],
    });
  }
  return found;
}
