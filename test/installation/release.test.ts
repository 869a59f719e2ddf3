import { afterAll, describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { connect, ROOT } from "../support/client";
import { startDesktop } from "../support/desktop";
import { INSTALLER_NEEDS, mustRun, scratchMachine, systemProgram } from "../support/machine";
import { openFoot } from "../support/programs";
import { ARCHITECTURE, copyProject, startPublisher } from "../support/publisher";
import { until } from "../support/until";

const publisher = await startPublisher();
await publisher.release(version);
const desktop = await startDesktop({ outputs: [{ width: 640, height: 360 }] });
afterAll(async () => {
  publisher.stop();
  await desktop.stop();
});
{
  await using client = await connect(desktop.env);
  await openFoot(desktop, client, "echo Shipped whole; sleep 1000", {
    appId: "shipped",
    options: ["--font=monospace:size=20"],
  });
}

const folderName = (architecture) => `umbriel-mcp-v${version}-${architecture}-linux`;

async function unpack(machine, architecture = ARCHITECTURE) {
  const archive = join(publisher.project, "dist/release", `${folderName(architecture)}.tar.gz`);
  await mustRun(["tar", "-xzf", archive], { cwd: machine.home });
  return join(machine.home, folderName(architecture));
}

/** From a folder whose .env and bunfig.toml would do harm, it reads the desktop with its own engine and data. */
async function expectMainJob(machine, program) {
  machine.write("project/.env", `UMBRIEL_MCP_RELEASES=${publisher.address}/from-dotenv\n`);
  machine.write("project/bunfig.toml", 'preload = ["./preload.ts"]\n');
  const cwd = join(machine.write("project/preload.ts", "process.exit(9);\n"), "..");
  await using client = await connect({ ...desktop.env, UMBRIEL_MCP_OCR: "embedded" }, { command: [program], cwd });
  expect(await client.json("list_windows")).toMatchObject([{ app_id: "shipped" }]);
  expect((await client.call("screenshot")).image.subarray(0, 2).toHex()).toBe("ffd8");
  await until(async () => (await client.ok("screenshot_with_ocr")).includes("Shipped whole"));
  await machine.run([program, "update", "--check"], { cwd });
  expect(publisher.requests.join()).not.toContain("from-dotenv");
}

test("install.sh installs the release, which does its main job", async () => {
  using machine = scratchMachine([...INSTALLER_NEEDS, "openssl"]);
  const { code, stdout } = await machine.run(["sh", join(publisher.project, "dist/release/install.sh")]);
  expect(stdout).toContain(`[ok] release: umbriel-mcp ${version} is up to date.`);
  expect(code).toBe(0);
  await expectMainJob(machine, join(machine.bin, "umbriel-mcp"));
});

test("an older build mentions the release in doctor, and updates to it", async () => {
  using machine = scratchMachine();
  const program = machine.place(await publisher.build("0.0.1"));
  expect((await machine.run([program, "doctor"])).stdout).toContain(
    `[note] release: umbriel-mcp ${version} is available`,
  );
  expect((await machine.run([program, "update"])).code).toBe(0);
  expect((await machine.run([program, "--version"])).stdout).toBe(`umbriel-mcp ${version}\n`);
});

test("the archive carries the licences of what is embedded, and no path of the builder's", async () => {
  using machine = scratchMachine();
  const folder = await unpack(machine);
  expect(readdirSync(folder).sort()).toEqual(["LICENSE", "NOTICES.md", "README.md", "umbriel-mcp"]);
  expect(readFileSync(join(folder, "umbriel-mcp")).includes(realpathSync(join(ROOT, "node_modules")))).toBe(false);
  const notices = readFileSync(join(folder, "NOTICES.md"), "utf8");
  for (const name of ["Bun", "@modelcontextprotocol/sdk", "valibot", "tesseract.js-core", "@tesseract.js-data/eng"]) {
    expect(notices).toContain(`\n## ${name} `);
  }
});

test.each([
  ["x86_64", ["-cpu", "Nehalem"]], // Older than AVX.
  ["aarch64", []],
])("the %s build serves MCP under QEMU %j", async (architecture, flags) => {
  using machine = scratchMachine();
  const program = join(await unpack(machine, architecture), "umbriel-mcp");
  const command = [systemProgram(`qemu-${architecture}`), "-L", `/usr/${architecture}-linux-gnu`, ...flags, program];
  await using client = await connect(desktop.env, { command });
  expect(await client.json("list_windows")).toMatchObject([{ app_id: "shipped" }]);
});

test("the PKGBUILD names the published archive and lays out a package", async () => {
  using machine = scratchMachine();
  await unpack(machine);
  const pkgdir = join(machine.home, "package");
  const script = `set -e; source release/PKGBUILD; echo "$source_${ARCHITECTURE} $sha256sums_${ARCHITECTURE}"; package`;
  const env = { srcdir: machine.home, pkgdir, CARCH: ARCHITECTURE };
  const [url, sum] = (await mustRun(["bash", "-c", script], { cwd: publisher.project, env })).trim().split(" ");
  expect(Bun.SHA256.hash(await (await fetch(url)).bytes(), "hex")).toBe(sum);
  expect(await mustRun([join(pkgdir, "usr/bin/umbriel-mcp"), "--version"])).toContain(version);
  expect(readFileSync(join(pkgdir, "usr/share/zsh/site-functions/_umbriel-mcp"), "utf8")).toStartWith("#compdef");
});

test("the publisher's key cannot be replaced by accident", async () => {
  await expect(publisher.script("release", "trial")).rejects.toThrow("would replace the publisher's key");
  await expect(publisher.script("release", "init", publisher.address)).rejects.toThrow("secret.key exists");
});

describe("installed by npm", () => {
  const SOURCES = {
    async "a packed tarball"(source) {
      return join(source, (await mustRun(["npm", "pack", "--silent"], { cwd: source })).trim());
    },
    async "a git URL"(source) {
      const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"];
      const env = { GIT_CONFIG_GLOBAL: "/dev/null" };
      for (const step of ["init", "add .", "commit -m test"])
        await mustRun([...git, ...step.split(" ")], { cwd: source, env });
      return `git+file://${source}`;
    },
  };

  test.each(Object.keys(SOURCES))(
    "from %s, it does its main job and leaves its upkeep to npm",
    async (from) => {
      using machine = scratchMachine(["readlink"]);
      const source = join(machine.root, "source");
      copyProject(publisher.project, source);
      const flags = [
        "--global",
        "--prefix",
        join(machine.home, ".local"),
        "--prefer-offline",
        "--no-audit",
        "--no-fund",
      ];
      await mustRun(["npm", "install", ...flags, await SOURCES[from](source)], { cwd: machine.root });
      const program = join(machine.bin, "umbriel-mcp");
      await expectMainJob(machine, program);
      expect((await machine.run([program, "install", "zed"])).stdout).toContain('"command": "umbriel-mcp"');
      expect((await machine.run([program, "update"])).stderr).toContain("belongs to npm");
      expect((await machine.run([program, "uninstall", "--yes"])).stdout).toContain(
        "npm uninstall --global umbriel-mcp",
      );
      expect(existsSync(program)).toBe(true);
    },
    600_000,
  );
});
