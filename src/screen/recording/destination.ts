import { existsSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { errorCode, Failure, messageOf } from "../../base/failure";
import { configHome } from "../../base/settings";

/** The file is sourced by shells: its last assignment wins, and a path starts with `$HOME` or is absolute. */
export function videosFolder(userDirs: string, home: string): string {
  const assignments = userDirs.matchAll(/^\s*XDG_VIDEOS_DIR\s*=\s*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"']+))/gm);
  const [, doubleQuoted, singleQuoted, bare] = [...assignments].at(-1) ?? [];
  const expand = (text: string): string =>
    text.replace(/^\$(?:HOME|\{HOME\})(?=\/|$)|\\([$`"\\])/g, (_, escaped) => escaped ?? home);
  const path = singleQuoted ?? expand(doubleQuoted ?? bare ?? "");
  // Naming the home folder is how a user directory is switched off.
  return path.startsWith("/") && resolve(path) !== resolve(home) ? resolve(path) : join(home, "Videos");
}

export function recordingsFolder(): string {
  const userDirs = join(configHome(), "user-dirs.dirs");
  return join(videosFolder(existsSync(userDirs) ? readFileSync(userDirs, "utf8") : "", homedir()), "umbriel-mcp");
}

/** A new, empty video, open for writing. No other server can get the same name. */
export function createVideo(now: Date): { path: string; descriptor: number } {
  const folder = recordingsFolder();
  const stamp = now.toISOString().slice(0, 19).replaceAll(/[-:]/g, "").replace("T", "-");
  for (let attempt = 1; ; attempt++) {
    const path = join(folder, `recording-${stamp}${attempt > 1 ? `-${attempt}` : ""}.mp4`);
    try {
      mkdirSync(folder, { recursive: true });
      return { path, descriptor: openSync(path, "wx") };
    } catch (error) {
      if (errorCode(error) === "EEXIST" && existsSync(path)) continue;
      throw new Failure(`Nothing is being recorded: ${folder} cannot be written. ${messageOf(error)}`);
    }
  }
}
