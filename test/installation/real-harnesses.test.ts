import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { OFFLINE } from "../support/cache";
import { jsonLines, machineWith } from "../support/harnesses";

async function listedByCodex(machine) {
  await using codex = jsonLines(machine.start([...OFFLINE, "codex", "app-server"], { stdin: "pipe" }));
  codex.send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "0" } } });
  codex.send({ method: "initialized" });
  codex.send({ id: 2, method: "mcpServerStatus/list", params: {} });
  for await (const { id, result } of codex.messages) if (id === 2) return JSON.stringify(result);
}

async function listed(machine, program) {
  if (program === "codex") return listedByCodex(machine);
  const { output } = await machine.offline([program, "mcp", "list"], { env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } });
  return Bun.stripANSI(output);
}

test.each([
  ["pi", "pi", ".pi/agent/mcp.json", /umbriel: connected, \d+ tools \(direct, global\)/],
  ["claude-code", "claude", ".claude.json", /umbriel: umbriel-mcp --profile no-exec - \S+ Connected/],
  ["codex", "codex", ".codex/config.toml", /"name":"umbriel".*"list_windows"/],
  ["gemini", "gemini", ".gemini/settings.json", /umbriel: umbriel-mcp --profile no-exec \(stdio\) - Connected/],
  ["opencode", "opencode", ".config/opencode/opencode.jsonc", /umbriel connected/],
])("%s registers, changes profile, connects and is removed", async (name, program, file, connected) => {
  using machine = machineWith(program);
  const project = join(machine.write("project/README", ""), "..");
  const install = async (profile) => {
    const { code, output } = await machine.offline(["umbriel-mcp", "install", name, "--profile", profile], {
      cwd: project,
    });
    expect(code, output).toBe(0);
    return output;
  };
  await install("read-only");
  expect(await install("no-exec")).toMatch(/Until now.*read-only/);
  const registered = machine.read(file);
  expect(registered).toContain("no-exec");
  expect(registered).not.toContain("read-only");
  expect(await install("no-exec")).toContain("already runs");
  expect(machine.read(file)).toBe(registered);
  expect(readdirSync(project)).toEqual(["README"]);
  expect(await listed(machine, program)).toMatch(connected);

  const { code, output } = await machine.offline(["umbriel-mcp", "uninstall", "--yes"]);
  expect(code, output).toBe(0);
  expect(machine.read(file)).not.toContain("no-exec");
  expect(await listed(machine, program)).toMatch(/No MCP servers|"data":\[\]/);
  expect(existsSync(join(machine.bin, "umbriel-mcp"))).toBe(false);
});

test.each([
  ["pi", "pi", "PI_CODING_AGENT_DIR", "mcp.json"],
  ["claude-code", "claude", "CLAUDE_CONFIG_DIR", ".claude.json"],
  ["codex", "codex", "CODEX_HOME", "config.toml"],
  ["gemini", "gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"],
  ["opencode", "opencode", "XDG_CONFIG_HOME", "opencode/opencode.jsonc"],
])("%s (%s) is followed to where %s moves its config", async (name, program, variable, file) => {
  using machine = machineWith(program);
  const env = { [variable]: join(machine.write("moved/.keep", ""), "..") };
  const { code, output } = await machine.offline(["umbriel-mcp", "install", name], { env });
  expect(code, output).toBe(0);
  expect(machine.read(`moved/${file}`)).toContain("umbriel-mcp");
  await machine.offline(["umbriel-mcp", "uninstall", "--yes"], { env });
  expect(machine.read(`moved/${file}`)).not.toContain("umbriel");
});

test("a narrower profile is not claimed while opencode's other file still has the old entry", async () => {
  using machine = machineWith("opencode");
  machine.write(".config/opencode/opencode.json", "{}");
  const other = machine.write(
    ".config/opencode/opencode.jsonc",
    JSON.stringify({ mcp: { umbriel: { type: "local", command: ["umbriel-mcp", "--profile", "full"] } } }),
  );
  const { code, stderr } = await machine.offline(["umbriel-mcp", "install", "opencode", "--profile", "read-only"]);
  expect(stderr).toContain(`${other} still runs "umbriel-mcp --profile full"`);
  expect(code).toBe(1);
  expect(await listed(machine, "opencode")).toContain("--profile full");
});
