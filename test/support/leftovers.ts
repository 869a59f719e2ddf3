import { readdirSync } from "node:fs";
import { environmentOf, programOf } from "../../src/base/processes";

/** The programs that run on the desktop with this runtime folder. */
export function programsOn(folder) {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  return pids
    .filter((pid) => environmentOf(pid).XDG_RUNTIME_DIR === folder)
    .map((pid) => ({ pid, name: programOf(pid) }));
}
