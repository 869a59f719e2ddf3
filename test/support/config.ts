import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { shellCommand } from "../../src/base/program";
import { connect } from "./client";

export const approve = () => ({ action: "accept", content: { apply: true, backup: false } });

export function codeIn(text) {
  return /confirmation "([0-9a-f]{12})"/.exec(text)[1];
}

/**
 * A scratch home whose Umbriel folder holds `files` (a string stands for config.toml), with an `umbriel` on PATH:
 * the stand-in for the `typed` or `early` build, or the `real` one at UMBRIEL_BIN.
 */
export function configHome(files, build = "typed") {
  const home = realpathSync(mkdtempSync("/tmp/umbriel-config-"));
  const folder = join(home, ".config/umbriel");
  const path = (name = "config.toml") => resolve(folder, name);
  function write(name, text, mode = 0o644) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text, { mode });
  }
  const command =
    build === "real"
      ? [process.env.UMBRIEL_BIN]
      : [process.execPath, join(import.meta.dir, "config-command.ts"), build];
  /** `before` is shell text that runs ahead of the command. */
  const install = (before = "") =>
    write(join(home, "bin/umbriel"), `#!/bin/sh\n${before}\nexec ${shellCommand(command)} "$@"\n`, 0o755);
  install();
  mkdirSync(join(home, "run"));
  for (const [name, text] of Object.entries(typeof files === "string" ? { "config.toml": files } : files))
    write(name, text);

  const env = {
    HOME: home,
    PATH: `${home}/bin:/usr/bin:/bin`,
    XDG_RUNTIME_DIR: join(home, "run"),
    XDG_CONFIG_DIRS: join(home, "xdg"),
  };
  const servers = [];
  return {
    home,
    env,
    path,
    write,
    install,
    read: (name = "config.toml") => readFileSync(path(name), "utf8"),
    list: (name = ".") => readdirSync(path(name)).sort(),
    /** Starts a server. It approves every dialog, unless `elicit` says otherwise; `null` means a client with none. */
    async serve({ elicit = approve, env: extra = {}, ...options } = {}) {
      const dialogs = [];
      const record = (dialog, more) => dialogs.push(dialog) && elicit(dialog, more);
      const server = await connect({ ...env, ...extra }, { ...options, elicit: elicit && record });
      servers.push(server);
      return { ...server, dialogs };
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(servers.map((server) => server.close()));
      rmSync(home, { recursive: true, force: true });
    },
  };
}
