import { expect, test } from "bun:test";
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { EXECUTABLE, ORDINARY_USER, scratchMachine } from "../support/machine";
import { until } from "../support/until";

const ENTRY = '"umbriel": { "command": "umbriel-mcp" }';
const CURSOR = ".cursor/mcp.json";
const REGISTERED = `{"mcpServers": {${ENTRY}}}`;

const unregister = (machine) => machine.run([EXECUTABLE, "uninstall", "--yes", "--keep-binary"]);

test.each([
  [".pi/agent/mcp.json", '"mcpServers": {', "}"],
  [".config/Code/User/mcp.json", '"servers": {', "}"],
  [".config/Code - OSS/User/mcp.json", '"servers": {', "}"],
  [".config/Code - Insiders/User/mcp.json", '"servers": {', "}"],
  [".config/VSCodium/User/mcp.json", '"servers": {', "}"],
  [".config/opencode/opencode.json", '"mcp": {', "}"],
  [".config/opencode/opencode.jsonc", '"mcp": { "servers": {', "} }"],
  [".config/opencode/config.json", '"mcp": {', "}"],
  [CURSOR, '"mcpServers": {', "}"],
  [".config/zed/settings.json", '"context_servers": {', "}"],
  [".gemini/settings.json", '"mcpServers": {', "}"],
  [".config/Claude/claude_desktop_config.json", '"mcpServers": {', "}"],
])("cuts only our entry out of %s", async (file, open, close) => {
  using machine = scratchMachine();
  const around = (line) => `\uFEFF// mine\r\n{\t${open}\r\n  /* é */\r\n${line}  "other":{ } ,\r\n${close} }`;
  machine.write(file, around(`  ${ENTRY},\r\n`));
  expect((await unregister(machine)).code).toBe(0);
  expect(machine.read(file)).toBe(around(""));
});

test("cuts our tables out of Codex's config, through a link and keeping its mode", async () => {
  using machine = scratchMachine();
  const ours = '[mcp_servers.umbriel]\ncommand = "/opt/umbriel-mcp"\n[mcp_servers.umbriel.env]\nA = "1"\n';
  const around = (tables) => `model = 'x' # mine\n${tables}# the next one\n[mcp_servers.other]\ncommand="y"`;
  const target = machine.write("dotfiles/codex.toml", around(ours), 0o640);
  mkdirSync(join(machine.home, ".codex"));
  symlinkSync(target, join(machine.home, ".codex/config.toml"));
  await unregister(machine);
  expect(machine.read("dotfiles/codex.toml")).toBe(around(""));
  expect(lstatSync(join(machine.home, ".codex/config.toml")).isSymbolicLink()).toBe(true);
  expect(statSync(target).mode & 0o777).toBe(0o640);
  expect(readdirSync(join(target, ".."))).toEqual(["codex.toml"]);
});

test("leaves an umbriel entry that runs another program", async () => {
  using machine = scratchMachine();
  const config = REGISTERED.replace("umbriel-mcp", "/src/umbriel-mcp/fork");
  machine.write(CURSOR, config);
  expect((await unregister(machine)).stdout).toContain("runs something else");
  expect(machine.read(CURSOR)).toBe(config);
});

test("when Claude Code is gone, names its entry and still removes the executable", async () => {
  using machine = scratchMachine();
  const program = machine.place();
  machine.write(".claude.json", REGISTERED);
  const { code, stdout } = await machine.run([program, "uninstall", "--yes"]);
  expect(stdout).toContain("claude is not on PATH. Remove it with: claude mcp remove --scope user umbriel");
  expect([code, existsSync(program), machine.read(".claude.json")]).toEqual([0, false, REGISTERED]);
});

test.each([
  ["broken", `{"mcpServers": {${ENTRY}`, 0o644, /mcp\.json:1: CloseBraceExpected/],
  ["not UTF-8", Buffer.from(`/* é */${REGISTERED}`, "latin1"), 0o644, /not UTF-8/],
  ["read-only", REGISTERED, 0o444, /read-only/],
])("reports a config that is %s, does the rest, and keeps the executable", async (_, content, mode, reason) => {
  using machine = scratchMachine();
  const program = machine.place();
  const file = machine.write(CURSOR, content, mode);
  machine.write(".gemini/settings.json", REGISTERED);
  machine.write(".config/zed/settings.json", "{ broken, but nothing to do with us");
  const { code, stderr } = await machine.run([program, "uninstall", "--yes"]);
  expect(stderr).toMatch(reason);
  expect(stderr).not.toContain("zed");
  expect(code).toBe(1);
  expect(await Bun.file(file).bytes()).toEqual(new Uint8Array(Buffer.from(content)));
  expect(machine.read(".gemini/settings.json")).toBe('{"mcpServers": {}}');
  expect(existsSync(program)).toBe(true);
});

test("with no terminal and no --yes, removes nothing", async () => {
  using machine = scratchMachine();
  machine.write(CURSOR, REGISTERED);
  const { code, stderr } = await machine.run([EXECUTABLE, "uninstall", "--keep-binary"], { input: "y\n" });
  expect(stderr).toContain("--yes");
  expect(code).toBe(1);
  expect(machine.read(CURSOR)).toBe(REGISTERED);
});

test.each([
  ["\n", false],
  ["yesterday\n", false],
  ["\x04", false],
  ["Y\n", true],
])("lists everything, asks once, and takes %j as %p", async (answer, agreed) => {
  using machine = scratchMachine();
  const files = [machine.place(), machine.write(".pi/agent/extensions/umbriel-approval.ts", "")];
  const config = machine.write(CURSOR, REGISTERED);
  let screen = "";
  const terminal = { data: (_, bytes) => (screen += Buffer.from(bytes)) };
  const child = Bun.spawn([files[0], "uninstall"], { env: machine.env, cwd: machine.home, terminal });
  await until(() => screen.includes("[y/N]"));
  for (const path of [...files, config]) expect(screen).toContain(path);
  child.terminal.write(answer);
  expect(await child.exited).toBe(0);
  child.terminal.close();
  expect([...files.map(existsSync), machine.read(CURSOR) === REGISTERED]).toEqual([!agreed, !agreed, !agreed]);
});

test("run through a link, removes only the link", async () => {
  using machine = scratchMachine(["sh"]);
  const program = machine.place(EXECUTABLE, "opt/umbriel-mcp");
  symlinkSync(program, join(machine.bin, "umbriel-mcp"));
  expect((await machine.run(["sh", "-c", "umbriel-mcp uninstall --yes"])).code).toBe(0);
  expect(readdirSync(machine.bin)).toEqual([]);
  expect(existsSync(program)).toBe(true);
});

test("prints the command for a managed copy", async () => {
  using machine = scratchMachine();
  const program = machine.place(EXECUTABLE, ".cargo/bin/umbriel-mcp");
  expect((await machine.run([program, "uninstall", "--yes"])).stdout).toContain("cargo uninstall umbriel-mcp");
  expect(existsSync(program)).toBe(true);
});

test("asks for sudo where it cannot write", async () => {
  using machine = scratchMachine();
  const program = machine.place();
  chmodSync(machine.bin, 0o555);
  const { code, stderr } = await machine.run([program, "uninstall", "--yes"], ORDINARY_USER);
  chmodSync(machine.bin, 0o755);
  expect(stderr).toContain(`sudo rm '${program}'`);
  expect(code).toBe(1);
});

test("lists backups and recordings, and keeps them", async () => {
  using machine = scratchMachine();
  machine.write(".config/umbriel/config.toml", "");
  const backup = machine.write(".config/umbriel/config.toml.bak-1700000000", "");
  const recording = machine.write("Videos/umbriel-mcp/recording-20270101-000000.mp4", "");
  const { stdout } = await machine.run([machine.place(), "uninstall", "--yes"]);
  expect(stdout).toContain(`will keep:\n  the config backup ${backup}\n  the recordings in ${join(recording, "..")}\n`);
  expect([backup, recording].map(existsSync)).toEqual([true, true]);
});
