import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "./client";
import { mustRun } from "./machine";

export const ARCHITECTURE = process.arch === "arm64" ? "aarch64" : "x86_64";

const UNTRACKED = [".git", ".cache", "dist", "node_modules"];

/** The project's files, as a clone would have them. */
export function copyProject(from, to) {
  for (const name of readdirSync(from).filter((entry) => !UNTRACKED.includes(entry))) {
    cpSync(join(from, name), join(to, name), { recursive: true });
  }
}

/** A copy of the project whose publisher has made a key, with a loopback server as its release address. */
export async function startPublisher() {
  const folder = mkdtempSync(join(tmpdir(), "umbriel-mcp-publisher-"));
  const project = join(folder, "project");
  const secretKey = join(folder, "secret.key");
  /** By path: bytes, or a function that gives a response. */
  const served = new Map();
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    fetch({ url }) {
      const { pathname } = new URL(url);
      requests.push(pathname);
      // As on GitHub, an asset's address only redirects to where it is stored.
      if (!pathname.startsWith("/stored/")) return Response.redirect(`/stored${pathname}`, 302);
      const content = served.get(pathname.slice("/stored/".length));
      return typeof content === "function" ? content() : new Response(content, { status: content ? 200 : 404 });
    },
  });
  const address = `http://127.0.0.1:${server.port}`;
  const env = { UMBRIEL_MCP_SECRET_KEY: secretKey, UMBRIEL_MCP_GZIP_LEVEL: "1" };
  const script = (name, ...args) => mustRun([join(project, "scripts", name), ...args], { env });

  copyProject(ROOT, project);
  symlinkSync(realpathSync(join(ROOT, "node_modules")), join(project, "node_modules"));
  await script("release", "init", address, "-W");

  async function sign(sums, comment, key = secretKey) {
    const file = join(folder, "SHA256SUMS");
    writeFileSync(file, sums);
    await mustRun(["minisign", "-S", "-s", key, "-m", file, "-t", comment]);
    return readFileSync(`${file}.minisig`, "utf8");
  }

  function serve(version, sums, signature, archives) {
    served.clear();
    requests.length = 0;
    served.set("latest/download/SHA256SUMS", sums).set("latest/download/SHA256SUMS.sig", signature);
    for (const [name, bytes] of archives) served.set(`download/v${version}/${name}`, bytes);
  }

  return {
    folder,
    project,
    address,
    served,
    requests,
    script,
    sign,

    /** Builds the real executable under another version number. */
    async build(version) {
      const manifest = join(project, "package.json");
      const original = readFileSync(manifest, "utf8");
      writeFileSync(manifest, JSON.stringify({ ...JSON.parse(original), version }));
      await script("build");
      writeFileSync(manifest, original);
      return join(project, "dist/umbriel-mcp");
    },

    /** Runs the real release script, and serves what it made. */
    async release(version) {
      await script("release");
      const read = (name) => readFileSync(join(project, "dist/release", name));
      const names = read("SHA256SUMS")
        .toString()
        .match(/\S+\.tar\.gz/g);
      serve(
        version,
        read("SHA256SUMS"),
        read("SHA256SUMS.sig"),
        names.map((name) => [name, read(name)]),
      );
    },

    /** Serves a properly signed release whose executable is a short script. Returns the archive's path in `served`. */
    async releaseScript(
      version,
      { body = `echo umbriel-mcp ${version}`, architecture = ARCHITECTURE, file = "umbriel-mcp" } = {},
    ) {
      const name = `umbriel-mcp-v${version}-${architecture}-linux`;
      const archive = await new Bun.Archive(
        { [`${name}/${file}`]: `#!/bin/sh\n${body}\n` },
        { compress: "gzip" },
      ).bytes();
      const sums = `${Bun.SHA256.hash(archive, "hex")}  ${name}.tar.gz\n`;
      serve(version, sums, await sign(sums, `umbriel-mcp ${version}`), [[`${name}.tar.gz`, archive]]);
      return `download/v${version}/${name}.tar.gz`;
    },

    async strangersKey() {
      const key = { secret: join(folder, "stranger.key"), public: join(folder, "stranger.pub") };
      await mustRun(["minisign", "-G", "-W", "-f", "-s", key.secret, "-p", key.public]);
      return key;
    },

    stop() {
      server.stop(true);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

const SUMS = "latest/download/SHA256SUMS";
const SIGNATURE = `${SUMS}.sig`;

/** Releases that both the installer and the updater must refuse: how to serve each, and what the refusal names. */
export const BAD_RELEASES = [
  ["no release at all", /404/, async ({ served }) => served.clear()],
  ["no signature", /no signature/, async ({ served }) => served.delete(SIGNATURE)],
  ["a signature that is noise", /signature/, async ({ served }) => served.set(SIGNATURE, new Uint8Array(64).fill(200))],
  [
    "a signature cut short",
    /signature/,
    async ({ served }) => served.set(SIGNATURE, served.get(SIGNATURE).slice(0, -20)),
  ],
  [
    "a stranger's signature",
    /signature|signed with a key/,
    async ({ served, sign, strangersKey }) =>
      served.set(SIGNATURE, await sign(served.get(SUMS), "umbriel-mcp 9.0.0", (await strangersKey()).secret)),
  ],
  [
    "another archive with matching sums",
    /signature/,
    async ({ served, releaseScript }) => {
      const signature = served.get(SIGNATURE);
      await releaseScript("9.0.0", { body: "echo umbriel-mcp 9.0.0 # changed" });
      served.set(SIGNATURE, signature);
    },
  ],
  [
    "an edited signed comment",
    /signature/,
    async ({ served, sign }) =>
      served.set(SIGNATURE, (await sign(served.get(SUMS), "umbriel-mcp 0.0.1")).replace("0.0.1", "9.0.0")),
  ],
  [
    "a signature made for something else",
    /not for a release/,
    async ({ served, sign }) => served.set(SIGNATURE, await sign(served.get(SUMS), "other-tool 9.0.0")),
  ],
  [
    "a changed archive",
    /checksum/,
    async ({ served }, archive) => served.set(archive, served.get(archive).with(4, served.get(archive)[4] ^ 1)),
  ],
  [
    "a truncated archive",
    /checksum/,
    async ({ served }, archive) => served.set(archive, served.get(archive).slice(0, -9)),
  ],
  ["a missing archive", /404/, async ({ served }, archive) => served.delete(archive)],
  ["endless checksums", /larger than|file size/, async ({ served }) => served.set(SUMS, new Uint8Array(1_000_000))],
  [
    "no build for this processor",
    /do not list/,
    ({ releaseScript }) => releaseScript("9.0.0", { architecture: "mips" }),
  ],
  [
    "no executable",
    /does not hold|Cannot unpack/,
    ({ releaseScript }) => releaseScript("9.0.0", { file: "README.md" }),
  ],
  ["an executable that fails", /does not run/, ({ releaseScript }) => releaseScript("9.0.0", { body: "exit 3" })],
  [
    "an executable of another version",
    /calls itself "umbriel-mcp 0.0.1"/,
    ({ releaseScript }) => releaseScript("9.0.0", { body: "echo umbriel-mcp 0.0.1" }),
  ],
];
