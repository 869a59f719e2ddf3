import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT } from "./client";

export const EXECUTABLE = join(ROOT, "dist/umbriel-mcp");

/** Spawn options for someone whom file permissions bind. */
export const ORDINARY_USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

/**
 * A scratch home, and an environment that holds nothing else. PATH has the home's `.local/bin` and the named system
 * programs, so that no harness, config or desktop of the real machine can be reached.
 */
export function scratchMachine(programs = []) {
  const root = mkdtempSync(join(tmpdir(), "umbriel-mcp-test-"));
  chmodSync(root, 0o755);
  const [home, tools, runtime] = ["home", "tools", "runtime"].map((name) => join(root, name));
  const bin = join(home, ".local/bin");
  for (const folder of [bin, tools, runtime]) mkdirSync(folder, { recursive: true });
  const env = { HOME: home, PATH: `${bin}:${tools}`, XDG_RUNTIME_DIR: runtime };
  const link = (name, target = systemProgram(name)) => symlinkSync(target, join(tools, name));
  for (const name of programs) link(name);

  function write(path, content, mode = 0o644) {
    const file = join(home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
    return file;
  }

  function start(argv, { env: more = {}, input = undefined, ...options } = {}) {
    const stdin = input === undefined ? "ignore" : Buffer.from(input);
    return Bun.spawn(argv, { cwd: home, env: { ...env, ...more }, stdin, stdout: "pipe", stderr: "pipe", ...options });
  }

  return {
    root,
    home,
    bin,
    env,
    link,
    write,
    start,
    read: (path) => readFileSync(join(home, path), "utf8"),
    run: (argv, options = {}) => finished(start(argv, options)),
    /** Copies an executable to `path` under the home. */
    place(executable = EXECUTABLE, path = ".local/bin/umbriel-mcp") {
      const file = write(path, "");
      copyFileSync(executable, file);
      chmodSync(file, 0o755);
      return file;
    },
    /** A stand-in program that runs `script`, and logs each call's arguments for `calls`. */
    standIn(name, script = "") {
      write(`${name}.calls`, "");
      const log = `{ printf '%s\\037' "$@"; echo; } >>"$HOME/${name}.calls"`;
      link(name, write(`stand-ins/${name}`, `#!/bin/sh\n${log}\n${script}\n`, 0o755));
    },
    calls(name) {
      const lines = this.read(`${name}.calls`).split("\n").slice(0, -1);
      return lines.map((line) => line.split("\x1f").slice(0, -1));
    },
    [Symbol.dispose]: () => rmSync(root, { recursive: true, force: true }),
  };
}

export function systemProgram(name) {
  const path = Bun.which(name);
  if (!path) throw new Error(`This test needs ${name}, which scripts/test installs.`);
  return path;
}

export async function finished(child) {
  const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return { code, stdout, stderr, output: stdout + stderr };
}

/** Runs a set-up step in the test's own environment, and returns its output. */
export async function mustRun(argv, { env = {}, ...options } = {}) {
  const child = Bun.spawn(argv, { env: { ...process.env, ...env }, stdout: "pipe", stderr: "pipe", ...options });
  const { code, stdout, output } = await finished(child);
  if (code !== 0) throw new Error(`${argv.join(" ")} failed with ${code}:\n${output}`);
  return stdout;
}

/** Every program that install.sh runs, apart from one to check the signature. */
export const INSTALLER_NEEDS =
  "sh curl tar gzip sha256sum base64 uname sed tr tail cat grep mkdir mktemp rm mv chmod readlink".split(" ");
