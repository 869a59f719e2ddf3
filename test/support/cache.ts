import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { mustRun } from "./machine";

/** A folder outside the checkout, filled once by `fill` and kept for later runs. */
export async function cached(name, fill) {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "umbriel-mcp");
  const folder = join(cache, name);
  if (existsSync(folder)) return folder;
  mkdirSync(cache, { recursive: true });
  const unfinished = mkdtempSync(`${folder}-unfinished-`);
  try {
    console.log(`Installing ${folder}`);
    await fill(unfinished);
    renameSync(unfinished, folder);
  } finally {
    rmSync(unfinished, { recursive: true, force: true });
  }
  return folder;
}

/** Put before a command, this leaves it and its children no network, not even loopback. */
export const OFFLINE = [Bun.which("unshare"), "--net", ...(process.getuid() === 0 ? [] : ["--map-current-user"])];

/** The node_modules folder of programs that the product does not depend on, installed from npm once. */
export async function npmPackages(name, packages) {
  const install = (prefix) =>
    mustRun(["npm", "install", "--prefix", prefix, "--no-audit", "--no-fund", ...packages], { cwd: prefix });
  return join(await cached(`${name}-${Bun.hash(packages.join()).toString(36)}`, install), "node_modules");
}
