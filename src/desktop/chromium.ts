import { readdirSync } from "node:fs";
import { mappedFilesOf, programOf } from "../base/processes";
import type { Window } from "./model";

function mapsChromiumResources(pid: number): boolean {
  return mappedFilesOf(pid).includes("/resources.pak");
}

/** Whether a window belongs to Chromium or to something built on it, such as an Electron program. */
export function isChromium({ pid, appId }: Window): boolean {
  if (pid) return mapsChromiumResources(pid) || /^chrom(e|ium)\b/i.test(appId);
  const id = appId.toLowerCase();
  const namesake = (each: number): boolean => {
    const program = programOf(each).toLowerCase();
    return program.length > 2 && id.includes(program) && mapsChromiumResources(each);
  };
  return /chrom(e|ium)|electron/.test(id) || readdirSync("/proc").map(Number).filter(Boolean).some(namesake);
}
