import { readFileSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { availableParallelism, homedir, loadavg, release, uptime } from "node:os";
import { parseEnv } from "node:util";
import { withDeadline } from "../base/deadline";
import { Omarchy } from "./omarchy";
import type { Context } from "./service";

function gibibytes(bytes: number): number {
  return Math.round((bytes / 2 ** 30) * 10) / 10;
}

export async function systemStatus(context: Context, detailed: boolean): Promise<unknown> {
  const memory = readFileSync("/proc/meminfo", "utf8");
  const memoryOf = (name: string): number =>
    gibibytes(1024 * Number(new RegExp(`^${name}: +(\\d+)`, "m").exec(memory)?.[1]));
  const disk = await withDeadline(statfs(homedir()), 2000, "The home folder's disk does not answer.", context.signal);
  const summary = {
    load: loadavg().map((load) => Math.round(load * 100) / 100),
    cores: availableParallelism(),
    memory_gib: { available: memoryOf("MemAvailable"), total: memoryOf("MemTotal") },
    home_disk_gib: { available: gibibytes(disk.bavail * disk.bsize), total: gibibytes(disk.blocks * disk.bsize) },
  };
  if (!detailed) return summary;
  return {
    os: parseEnv(readFileSync("/etc/os-release", "utf8")).PRETTY_NAME,
    kernel: release(),
    omarchy: await Omarchy.find(context)
      ?.version()
      .catch(() => "unknown"),
    uptime_minutes: Math.round(uptime() / 60),
    ...summary,
  };
}
