import { afterAll, expect, test } from "bun:test";
import { version } from "../../package.json";
import { listedCommands } from "../../src/cli/commands";
import { EXECUTABLE, scratchMachine } from "../support/machine";
import { until } from "../support/until";

const machine = scratchMachine(["bash", "zsh", "fish"]);
afterAll(() => machine[Symbol.dispose]());

const run = (...args) => machine.run([EXECUTABLE, ...args]);

test.each(["--version", "-V"])("%s prints exactly the version", async (flag) => {
  expect(await run(flag)).toMatchObject({ code: 0, output: `umbriel-mcp ${version}\n` });
});

test.each(["--help", "-h", "help"])("%s lists the commands, but not internal ones", async (word) => {
  const { code, stdout } = await run(word);
  const names = [...stdout.matchAll(/^ {2}([a-z-]+) {2}/gm)].map(([, name]) => name);
  expect(names.toSorted().join(" ")).toBe("call completions doctor install pause resume uninstall update");
  expect(code).toBe(0);
});

test.each(listedCommands())("$name has help", async ({ name, flags = [] }) => {
  const { code, stdout } = await run(name, "--help");
  expect(stdout).toContain(`Usage: umbriel-mcp ${name} `);
  for (const flag of flags) expect(stdout).toContain(`--${flag.name}`);
  expect(code).toBe(0);
  expect((await run("help", name)).stdout).toBe(stdout);
});

test.each([
  ["instal pi", 'unknown command "instal"'],
  ["install", "HARNESS is missing: pi, claude-code"],
  ["install emacs", 'not "emacs"'],
  ["install pi zed", 'unexpected argument "zed"'],
  ["--profile", "--profile needs a value"],
  ["--profile root", "one of read-only, no-exec, full"],
  ["--profile read-only --profile full", "given twice"],
  ["--profil=read-only", 'unknown option "--profil"'],
  ["--keep-backups 0", "from 1 to 1000"],
  ["--keep-backups 1e2", "from 1 to 1000"],
  ["--toolsets state,", 'not ""'],
  ["uninstall --yes=no", "--yes takes no value"],
  ["update --yes", 'unknown option "--yes"'],
])("%p is a usage error", async (line, problem) => {
  expect(await run(...line.split(" "))).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(problem),
  });
});

async function completionFile(shell, name) {
  return machine.write(`completions/${name}`, (await run("completions", shell)).stdout);
}

const COMPLETERS = {
  async bash(line) {
    const script = `source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _umbriel_mcp; echo "\${COMPREPLY[@]}"`;
    return (
      await machine.run(["bash", "-c", script, await completionFile("bash", "bash"), ...line.split(" ")])
    ).output.trim();
  },
  async fish(line) {
    machine.write(".local/bin/umbriel-mcp", "#!/bin/sh\n", 0o755);
    const script = "source $argv[1]; complete -C $argv[2]";
    const { output } = await machine.run([
      "fish",
      "--no-config",
      "-c",
      script,
      await completionFile("fish", "fish"),
      line,
    ]);
    return output.replace(/\t.*/g, "").trim();
  },
  /** zsh completes only at a prompt, so this presses Tab there and has the command print its last word. */
  async zsh(line) {
    await completionFile("zsh", "_umbriel-mcp");
    const setUp = `fpath=(~/completions $fpath); autoload compinit; compinit -u -D; umbriel-mcp() { echo "<<$@[-1]>>" }`;
    machine.write(".zshrc", `${setUp}; PS1='ready> '`);
    let screen = "";
    const terminal = { data: (_, bytes) => (screen += Buffer.from(bytes)) };
    const shell = Bun.spawn(["zsh", "-d", "-i"], {
      env: { ...machine.env, TERM: "vt100" },
      cwd: machine.home,
      terminal,
    });
    await until(() => screen.includes("ready> "));
    shell.terminal.write(`${line}\t\n`);
    const [, word] = await until(() => /<<(.*)>>/.exec(screen));
    shell.kill("SIGKILL");
    shell.terminal.close();
    return word;
  },
};

test.each(Object.keys(COMPLETERS))("%s completes commands, operands, flags and their values", async (shell) => {
  const expected = {
    uni: "uninstall",
    "install gem": "gemini",
    "uninstall --k": "--keep-binary",
    "--profile no": "no-exec",
    "install pi --desktop p": "private",
  };
  for (const [line, word] of Object.entries(expected))
    expect(await COMPLETERS[shell](`umbriel-mcp ${line}`)).toBe(word);
});
