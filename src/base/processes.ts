import { readFileSync } from "node:fs";

const TICK_MS = 10;

export function readProcessFile(pid: number, name: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    // It has exited, or is not ours to read.
    return undefined;
  }
}

/** The fields of /proc/PID/stat after the program's name, which may itself hold spaces and brackets. */
function statusFields(pid: number): string[] {
  const stat = readProcessFile(pid, "stat");
  return stat ? stat.slice(stat.lastIndexOf(")") + 2).split(" ") : [];
}

export function isRunning(pid: number): boolean {
  const [state = "X"] = statusFields(pid);
  return state !== "Z" && state !== "X";
}

/** False while it sleeps, as a program does when it waits for events. */
export function isBusy(pid: number): boolean {
  return ["R", "D", "T"].includes(statusFields(pid)[0] ?? "");
}

export function startTicksOf(pid: number): number {
  return Number(statusFields(pid)[19]);
}

/** In milliseconds since the epoch, to within 20. */
export function startTimeOf(pid: number): number {
  const [secondsUp = ""] = readFileSync("/proc/uptime", "utf8").split(" ");
  return Date.now() - Number(secondsUp) * 1000 + startTicksOf(pid) * TICK_MS;
}

/** A process's parent, its parent, and so on. */
export function ancestors(start = process.pid): number[] {
  const found: number[] = [];
  for (let pid = Number(statusFields(start)[1]); pid > 0; pid = Number(statusFields(pid)[1])) found.push(pid);
  return found;
}

/** Variables as `env -0` prints them. */
export function parseEnvironment(entries: string): Record<string, string> {
  const pairs = entries.split("\0").filter((entry) => entry.includes("="));
  return Object.fromEntries(pairs.map((entry) => entry.split(/=(.*)/s, 2)));
}

export function environmentOf(pid: number): Record<string, string> {
  return parseEnvironment(readProcessFile(pid, "environ") ?? "");
}

/** The name of a process's program, which the kernel cuts to 15 characters. */
export function programOf(pid: number): string {
  return readProcessFile(pid, "comm")?.trim() ?? "";
}

export function mappedFilesOf(pid: number): string {
  return readProcessFile(pid, "maps") ?? "";
}
