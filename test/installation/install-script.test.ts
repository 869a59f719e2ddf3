import { afterAll, describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALLER_NEEDS, scratchMachine } from "../support/machine";
import { BAD_RELEASES, startPublisher } from "../support/publisher";

const publisher = await startPublisher();
const installer = readFileSync(join(publisher.project, "release/install.sh"), "utf8");
afterAll(() => publisher.stop());

const pipedToShell = (machine, env = {}, input = installer) => machine.run(["sh"], { input, env });
const RELEASE = { body: 'if [ "$1" = doctor ]; then echo doctor ran; exit 1; fi; echo umbriel-mcp 9.0.0' };

describe.each(["minisign", "openssl"])("verifying with %s", (verifier) => {
  test("installs, runs doctor and ignores its verdict", async () => {
    using machine = scratchMachine([...INSTALLER_NEEDS, verifier]);
    await publisher.releaseScript("9.0.0", RELEASE);
    const { code, stdout } = await pipedToShell(machine);
    expect(stdout).toContain("doctor ran");
    expect(stdout).not.toContain("PATH");
    expect(code).toBe(0);
    expect(readdirSync(machine.bin)).toEqual(["umbriel-mcp"]);
    expect((await machine.run(["umbriel-mcp", "--version"])).stdout).toBe("umbriel-mcp 9.0.0\n");
  });

  test.each(BAD_RELEASES)("refuses %s", async (_, reason, spoil) => {
    using machine = scratchMachine([...INSTALLER_NEEDS, verifier]);
    machine.write(".local/bin/umbriel-mcp", "the old copy", 0o755);
    await spoil(publisher, await publisher.releaseScript("9.0.0"));
    const { code, stderr } = await pipedToShell(machine);
    expect(stderr).toMatch(reason);
    expect(code).toBe(1);
    expect(readdirSync(machine.bin)).toEqual(["umbriel-mcp"]);
    expect(machine.read(".local/bin/umbriel-mcp")).toBe("the old copy");
  });
});

test("installs nothing when it cannot check the signature", async () => {
  using machine = scratchMachine(INSTALLER_NEEDS);
  await publisher.releaseScript("9.0.0");
  expect((await pipedToShell(machine)).stderr).toContain("needs minisign, or OpenSSL 3");
  expect(readdirSync(machine.bin)).toEqual([]);
});

test("cut short anywhere, does nothing", async () => {
  using machine = scratchMachine([...INSTALLER_NEEDS, "minisign"]);
  await publisher.releaseScript("9.0.0");
  for (let length = installer.lastIndexOf("}"); length > 0; length -= 41) {
    expect((await pipedToShell(machine, {}, installer.slice(0, length))).stdout).toBe("");
  }
  expect(publisher.requests).toEqual([]);
  expect(readdirSync(machine.bin)).toEqual([]);
});

test("points out a folder that is not on PATH, and a copy that shadows it", async () => {
  using machine = scratchMachine([...INSTALLER_NEEDS, "minisign"]);
  const shadow = machine.write(".local/bin/umbriel-mcp", "#!/bin/sh\n", 0o755);
  await publisher.releaseScript("9.0.0");
  const { stdout } = await pipedToShell(machine, { UMBRIEL_MCP_INSTALL_DIR: "my tools/" });
  expect(stdout).toContain(`export PATH="${machine.home}/my tools:$PATH"`);
  expect(stdout).toContain(`Another copy, ${shadow}, comes first`);
  expect(readdirSync(join(machine.home, "my tools"))).toEqual(["umbriel-mcp"]);
});

test("takes a quoted ~ for the home folder", async () => {
  using machine = scratchMachine([...INSTALLER_NEEDS, "minisign"]);
  await publisher.releaseScript("9.0.0");
  await pipedToShell(machine, { UMBRIEL_MCP_INSTALL_DIR: "~/bin" });
  expect(readdirSync(join(machine.home, "bin"))).toEqual(["umbriel-mcp"]);
});

test("points out an older copy in the system's folder", async () => {
  using machine = scratchMachine([...INSTALLER_NEEDS, "minisign"]);
  const older = machine.write("usr-local-bin/umbriel-mcp", "");
  await publisher.releaseScript("9.0.0");
  const { stdout } = await pipedToShell(machine, {}, installer.replace("=/usr/local/bin/umbriel-mcp", `=${older}`));
  expect(stdout).toContain(`sudo rm ${older}`);
});

test.each([
  ["arm64", "aarch64", /^Downloading umbriel-mcp 9.0.0 for aarch64/],
  ["x86_64", "x86_64", /^Downloading umbriel-mcp 9.0.0 for x86_64/],
  ["riscv64", "x86_64", /no build for riscv64/],
])("on %s", async (processor, architecture, expected) => {
  using machine = scratchMachine([...INSTALLER_NEEDS.filter((name) => name !== "uname"), "minisign"]);
  machine.standIn("uname", `if [ "$1" = -s ]; then echo Linux; else echo ${processor}; fi`);
  await publisher.releaseScript("9.0.0", { architecture });
  expect((await pipedToShell(machine)).output).toMatch(expected);
});

test("with no address says so, and takes an address and a key from the environment", async () => {
  using machine = scratchMachine([...INSTALLER_NEEDS, "openssl"]);
  const unpublished = installer.replace(/^(releases|public_key)=.*/gm, "$1=''");
  expect((await pipedToShell(machine, {}, unpublished)).stderr).toContain("no release address");
  await publisher.releaseScript("9.0.0");
  const key = join(publisher.project, "release/minisign.pub");
  const env = { UMBRIEL_MCP_RELEASES: `${publisher.address}/`, UMBRIEL_MCP_RELEASE_KEY: key };
  expect((await pipedToShell(machine, env, unpublished)).code).toBe(0);
});
