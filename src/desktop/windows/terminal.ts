import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { installAdvice } from "../../base/distribution";
import { Failure } from "../../base/failure";
import { type Environment, findProgram } from "../../base/program";
import { configHome } from "../../base/settings";

export interface TerminalWindow {
  /** Dotted, each part starting with a letter, as GTK demands. */
  appId: string;
  cwd: string;
  command: readonly string[];
}

/** Each keeps its window after the command ends, so that the last output or an error can be read. */
const TERMINALS: Record<string, (appId: string, cwd: string) => string[]> = {
  foot: (appId, cwd) => [`--app-id=${appId}`, `--working-directory=${cwd}`, "--hold", "--"],
  kitty: (appId, cwd) => ["--class", appId, "--working-directory", cwd, "--hold", "--"],
  alacritty: (appId, cwd) => ["--class", appId, "--working-directory", cwd, "--hold", "-e"],
  ghostty: (appId, cwd) => [
    `--class=${appId}`,
    `--working-directory=${cwd}`,
    "--gtk-single-instance=false",
    "--wait-after-command",
    "-e",
  ],
};

/**
 * The argv that opens a command in the user's terminal: the first installed one that we can drive among `$TERMINAL`,
 * their xdg-terminals.list and the rest. xdg-terminal-exec itself is passed over, since it may drop the app id.
 */
export function terminalArgv(env: Environment, { appId, cwd, command }: TerminalWindow): string[] {
  const known = Object.entries(TERMINALS);
  for (const wish of [basename(env.TERMINAL ?? ""), ...listedTerminals(env), ...Object.keys(TERMINALS)]) {
    const [name, options] = known.find(([name]) => wish.toLowerCase().includes(name)) ?? [];
    const path = name && findProgram(name, env);
    if (path && options) return [path, ...options(appId, cwd), ...command];
  }
  throw new Failure(
    `Nothing was started: it takes one of the terminals ${Object.keys(TERMINALS).join(", ")}, and none is on PATH. ` +
      `To get one: ${installAdvice("foot")}.`,
  );
}

/** Desktop entry ids, in the order of the XDG default terminal specification. */
function listedTerminals(env: Environment): string[] {
  const dataFolders = (env.XDG_DATA_DIRS || "/usr/local/share:/usr/share").split(":");
  const folders = [
    env.XDG_CONFIG_HOME || configHome(),
    ...(env.XDG_CONFIG_DIRS || "/etc/xdg").split(":"),
    ...dataFolders.map((folder) => join(folder, "xdg-terminal-exec")),
  ];
  const prefixes = [...(env.XDG_CURRENT_DESKTOP?.split(":") ?? []).map((name) => `${name.toLowerCase()}-`), ""];
  return folders
    .flatMap((folder) => prefixes.map((prefix) => join(folder, `${prefix}xdg-terminals.list`)))
    .filter(existsSync)
    .flatMap((path) => readFileSync(path, "utf8").split("\n"))
    .filter((line) => /^\s*\w/.test(line));
}
