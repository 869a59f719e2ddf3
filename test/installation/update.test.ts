import { afterAll, expect, test } from "bun:test";
import { chmodSync, existsSync, linkSync, lstatSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { releases } from "../../release/publisher.json";
import { EXECUTABLE, finished, ORDINARY_USER, scratchMachine } from "../support/machine";
import { BAD_RELEASES, startPublisher } from "../support/publisher";
import { until } from "../support/until";

const publisher = await startPublisher();
const old = await publisher.build("1.9.0");
afterAll(() => publisher.stop());

/** Its PATH has no program at all but ours. */
function machineWithOldCopy(path = ".local/bin/umbriel-mcp") {
  const machine = scratchMachine();
  const program = machine.write(path, "");
  rmSync(program);
  linkSync(old, program);
  return Object.assign(machine, {
    program,
    async expectOnly(version) {
      expect((await machine.run([program, "--version"])).stdout).toBe(`umbriel-mcp ${version}\n`);
      expect(readdirSync(dirname(program))).toEqual(["umbriel-mcp"]);
    },
  });
}

test("updates to a newer release, showing progress", async () => {
  using machine = machineWithOldCopy();
  await publisher.releaseScript("1.10.0");
  const { code, stdout } = await machine.run([machine.program, "update"]);
  expect(stdout).toMatch(
    /signature is good[\s\S]*Downloading: 100% of[\s\S]*checksum is good[\s\S]*Updated .* to 1\.10\.0/,
  );
  expect(code).toBe(0);
  expect(statSync(machine.program).mode).toBe(statSync(old).mode);
  await machine.expectOnly("1.10.0");
});

test("through a link, replaces what the link points to", async () => {
  using machine = machineWithOldCopy("opt/umbriel-mcp");
  const link = join(machine.bin, "umbriel-mcp");
  symlinkSync(machine.program, link);
  await publisher.releaseScript("2.0.0");
  expect((await machine.run([link, "update"])).code).toBe(0);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  await machine.expectOnly("2.0.0");
});

test.each([
  ["2.0.0", "umbriel-mcp 2.0.0 is available", ["--check"], 0],
  ["1.9.0", "up to date", ["--check"], 0],
  ["1.9.0", "up to date", [], 0],
  ["1.8.9", "older than this copy", ["--check"], 0],
  ["1.8.9", "older than this copy", [], 1],
])("with release %s, says %p for %j and downloads no archive", async (version, text, flags, exitCode) => {
  using machine = machineWithOldCopy();
  await publisher.releaseScript(version);
  const { code, output } = await machine.run([machine.program, "update", ...flags]);
  expect(output).toContain(text);
  expect(code).toBe(exitCode);
  expect(publisher.requests.join()).not.toContain(".tar.gz");
  await machine.expectOnly("1.9.0");
});

test.each(BAD_RELEASES)("refuses %s", async (_, reason, spoil) => {
  using machine = machineWithOldCopy();
  await spoil(publisher, await publisher.releaseScript("9.0.0"));
  const { code, stderr } = await machine.run([machine.program, "update"]);
  expect(stderr).toMatch(reason);
  expect(code).toBe(1);
  await machine.expectOnly("1.9.0");
});

test("trusts no key from the environment", async () => {
  using machine = machineWithOldCopy();
  await publisher.releaseScript("9.0.0");
  const { served, sign } = publisher;
  const key = await publisher.strangersKey();
  served.set(
    "latest/download/SHA256SUMS.sig",
    await sign(served.get("latest/download/SHA256SUMS"), "umbriel-mcp 9.0.0", key.secret),
  );
  const { stderr } = await machine.run([machine.program, "update"], { env: { UMBRIEL_MCP_RELEASE_KEY: key.public } });
  expect(stderr).toContain("a key that this build does not trust");
});

test("killed while downloading, leaves the old copy", async () => {
  using machine = machineWithOldCopy();
  const archive = await publisher.releaseScript("9.0.0");
  const start = publisher.served.get(archive).slice(0, 20);
  publisher.served.set(archive, () => new Response(new ReadableStream({ start: (body) => body.enqueue(start) })));
  const child = machine.start([machine.program, "update"]);
  await until(() => publisher.requests.includes(`/stored/${archive}`));
  child.kill("SIGKILL");
  await child.exited;
  await machine.expectOnly("1.9.0");
});

test.each(["SIGTERM", "SIGKILL"])(
  "after %s while trying the new copy, the old one works and updates",
  async (signal) => {
    using machine = machineWithOldCopy();
    await publisher.releaseScript("9.0.0", { body: `: >"$HOME/tried"; kill -s ${signal.slice(3)} $PPID` });
    expect((await finished(machine.start([machine.program, "update"]))).code).not.toBe(0);
    expect(existsSync(join(machine.home, "tried"))).toBe(true);
    if (signal === "SIGTERM") await machine.expectOnly("1.9.0");
    await publisher.releaseScript("9.0.0");
    expect((await machine.run([machine.program, "update"])).stdout).toContain("Updating 1.9.0 to 9.0.0");
    await machine.expectOnly("9.0.0");
  },
);

test("asks for sudo where it cannot write, before downloading", async () => {
  using machine = machineWithOldCopy();
  await publisher.releaseScript("9.0.0");
  chmodSync(machine.bin, 0o555);
  const { code, stderr } = await machine.run([machine.program, "update"], ORDINARY_USER);
  chmodSync(machine.bin, 0o755);
  expect(stderr).toContain(`sudo '${machine.program}' update`);
  expect(code).toBe(1);
  expect(publisher.requests.join()).not.toContain(".tar.gz");
});

test("leaves a package manager's copy to it, but still checks", async () => {
  using machine = machineWithOldCopy(".cargo/bin/umbriel-mcp");
  await publisher.releaseScript("9.0.0");
  const { code, stderr } = await machine.run([machine.program, "update"]);
  expect(stderr).toContain("belongs to cargo");
  expect(code).toBe(1);
  expect((await machine.run([machine.program, "update", "--check"])).stdout).toMatch(/9\.0\.0 is available.*cargo/);
  await machine.expectOnly("1.9.0");
});

test("UMBRIEL_MCP_RELEASES overrides the address", async () => {
  using machine = machineWithOldCopy();
  await publisher.releaseScript("9.0.0");
  const env = { UMBRIEL_MCP_RELEASES: `${publisher.address}/elsewhere/` };
  const { stderr } = await machine.run([machine.program, "update"], { env });
  expect(stderr).toContain(`${publisher.address}/elsewhere/latest/download/SHA256SUMS: the server answered 404`);
});

test.skipIf(releases !== "")("a build with no address says so", async () => {
  using machine = scratchMachine();
  const { code, stderr } = await machine.run([EXECUTABLE, "update", "--check"]);
  expect(stderr).toContain("no release address");
  expect(code).toBe(1);
});
