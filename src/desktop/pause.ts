import { existsSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { userEnvironment } from "./environment";

let path: string | undefined;

/** One file for all of a user's servers, those on a private desktop and those started later too. */
function pauseFile(): string {
  if (!path) {
    const runtime = userEnvironment().XDG_RUNTIME_DIR;
    path = join(existsSync(runtime) ? runtime : tmpdir(), `umbriel-mcp-${process.getuid?.()}.paused`);
  }
  return path;
}

export function isPaused(): boolean {
  return existsSync(pauseFile());
}

export function setPaused(paused: boolean): void {
  if (!paused) rmSync(pauseFile(), { force: true });
  else if (!isPaused()) writeFileSync(pauseFile(), "", { flag: "wx" });
}
