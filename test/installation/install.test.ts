import { expect, test } from "bun:test";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { EXECUTABLE, scratchMachine } from "../support/machine";

// VS Code, Cursor and opencode 2 cannot be installed from npm, so these tests use stand-ins for their commands.

function machineWithUs() {
  const machine = scratchMachine();
  symlinkSync(EXECUTABLE, join(machine.bin, "umbriel-mcp"));
  return Object.assign(machine, { install: (...args) => machine.run(["umbriel-mcp", "install", ...args]) });
}

const LAUNCH = { command: "umbriel-mcp", args: ["--profile", "no-exec"] };
const ADD = ["--", "umbriel-mcp", "--profile", "no-exec"];

test.each([
  ["vscode", "code", "", ["--add-mcp", JSON.stringify({ name: "umbriel", ...LAUNCH })]],
  ["opencode", "opencode", "echo '  --global  Use the global config'", ["mcp", "add", "umbriel", "--global", ...ADD]],
  ["cursor", "cursor-agent", "echo '  add <name>  Add a server'", ["mcp", "add", "umbriel", ...ADD]],
])("%s registers through %s", async (name, program, help, argv) => {
  using machine = machineWithUs();
  machine.standIn(program, help);
  expect((await machine.install(name, "--profile", "no-exec")).code).toBe(0);
  expect(machine.calls(program).at(-1)).toEqual(argv);
});

test.each([
  ["zed", ".config/zed/settings.json", { context_servers: { umbriel: LAUNCH } }],
  ["claude-desktop", ".config/Claude/claude_desktop_config.json", { mcpServers: { umbriel: LAUNCH } }],
  ["cursor", ".cursor/mcp.json", { mcpServers: { umbriel: LAUNCH } }],
  ["opencode", ".config/opencode/opencode.json", { mcp: { umbriel: { type: "local", command: ADD.slice(1) } } }],
])("%s, with no command that can add, prints what to paste in %s", async (name, file, config) => {
  using machine = machineWithUs();
  machine.standIn("cursor-agent", "echo '  list  List the servers that you add to mcp.json'");
  const { code, stdout } = await machine.install(name, "--profile", "no-exec");
  const [where, json] = stdout.split("\n\n");
  expect(where).toContain(join(machine.home, file));
  expect(JSON.parse(json)).toEqual(config);
  expect(code).toBe(0);
  expect(existsSync(join(machine.home, file))).toBe(false);
});

test.each(["pi", "claude-code", "vscode", "codex", "gemini"])("%s fails when its command is missing", async (name) => {
  using machine = machineWithUs();
  expect(await machine.install(name)).toMatchObject({ code: 1, stderr: expect.stringContaining("is not on PATH") });
  expect(readdirSync(machine.home)).toEqual([".local"]);
});

test("passes on the harness's own complaint", async () => {
  using machine = machineWithUs();
  machine.standIn("pi", "echo disk full >&2; exit 7");
  expect(await machine.install("pi")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/exit code 7:\ndisk full/),
  });
  expect(existsSync(join(machine.home, ".pi"))).toBe(false);
});

test("passes on every server option", async () => {
  using machine = machineWithUs();
  machine.standIn("codex");
  await machine.install("--confirm-launch", "codex", "--toolsets=state,screen", "--no-extension");
  expect(machine.calls("codex")[0].slice(4)).toEqual(["umbriel-mcp", "--toolsets", "state,screen", "--confirm-launch"]);
});

test("registers its full path when PATH leads to another copy", async () => {
  using machine = scratchMachine();
  machine.write(".local/bin/umbriel-mcp", "#!/bin/sh\n", 0o755);
  symlinkSync(EXECUTABLE, join(machine.home, "it's mine"));
  machine.standIn("codex");
  await machine.run(["./it's mine", "install", "codex"]);
  expect(machine.calls("codex")).toEqual([["mcp", "add", "umbriel", "--", join(machine.home, "it's mine")]]);
});

test("registers its full path when only npx has put it on PATH", async () => {
  using machine = scratchMachine();
  const folder = join(machine.write("project/node_modules/.bin/other", ""), "..");
  const program = join(folder, "umbriel-mcp");
  symlinkSync(EXECUTABLE, program);
  machine.standIn("codex");
  await machine.run([program, "install", "codex"], { env: { PATH: `${folder}:${machine.env.PATH}` } });
  expect(machine.calls("codex")).toEqual([["mcp", "add", "umbriel", "--", program]]);
});

test("a file that cannot be written is one line, not a stack", async () => {
  using machine = machineWithUs();
  machine.standIn("pi");
  const blocked = machine.write(".pi/agent/extensions", "not a folder");
  const { code, stderr } = await machine.install("pi");
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(blocked)]);
  expect(code).toBe(1);
});

test("does not replace an umbriel entry that runs another program", async () => {
  using machine = machineWithUs();
  machine.standIn("claude");
  machine.write(".claude.json", '{"mcpServers":{"umbriel":{"command":"node","args":["/src/umbriel-mcp/a.js"]}}}');
  expect(await machine.install("claude-code")).toMatchObject({ code: 1, stderr: expect.stringContaining("Rename") });
  expect(machine.calls("claude")).toEqual([]);
});

test("pi's extension is optional, and copies that differ are kept", async () => {
  using machine = machineWithUs();
  machine.standIn("pi");
  const extension = ".pi/agent/extensions/umbriel-approval.ts";
  await machine.install("pi", "--no-extension");
  expect(existsSync(join(machine.home, extension))).toBe(false);
  for (const mine of ["first", "second"]) {
    machine.write(extension, mine);
    await machine.install("pi");
  }
  await machine.install("pi");
  expect(machine.read(extension)).toBe(
    await Bun.file(`${import.meta.dir}/../../src/cli/harness/umbriel-approval.ts`).text(),
  );
  expect([".bak", ".bak-2"].map((suffix) => machine.read(extension + suffix))).toEqual(["first", "second"]);
  expect(readdirSync(join(machine.home, extension, ".."))).toHaveLength(3);
});
