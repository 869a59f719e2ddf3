import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json";
import { releases } from "../../release/publisher.json";
import server from "../../release/server.json";
import { cached } from "../support/cache";
import { ROOT } from "../support/client";
import { mustRun } from "../support/machine";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const inProject = (...argv) => mustRun(argv, { cwd: ROOT });

test("minisign accepts the committed sums, whose signed version is the one in their names", async () => {
  const comment = await inProject(
    "minisign",
    "-VQ",
    "-p",
    "release/minisign.pub",
    "-m",
    "release/SHA256SUMS",
    "-x",
    "SHA256SUMS.sig",
  );
  const [, version] = /^umbriel-mcp (\S+)\n$/.exec(comment);
  const names = ["aarch64", "x86_64"].map((architecture) => `umbriel-mcp-v${version}-${architecture}-linux.tar.gz`);
  expect(read("release/SHA256SUMS").match(/(?<=^[0-9a-f]{64} {2}).*/gm)).toEqual(names);
  expect(read("release/PKGBUILD")).toContain(`\npkgver=${version}\n`);
  for (const sum of read("release/SHA256SUMS").match(/^\w+/gm)) expect(read("release/PKGBUILD")).toContain(sum);
});

test("the installer, the PKGBUILD and the executable share one key and one address", () => {
  expect(read("release/install.sh")).toContain(`\npublic_key='${read("release/minisign.pub").split("\n")[1]}'\n`);
  expect(read("release/install.sh")).toContain(`\nreleases='${releases}'\n`);
  expect(read("release/PKGBUILD")).toContain(`\n_releases='${releases}'\n`);
});

test("server.json and the changelog describe this package", () => {
  const { name, mcpName, version, description } = manifest;
  expect(server).toMatchObject({ name: mcpName, version, description, packages: [{ identifier: name, version }] });
  expect(description.length).toBeLessThanOrEqual(100);
  expect(read("CHANGELOG.md")).toContain(`\n## ${version}\n`);
});

test("shellcheck finds nothing", async () => {
  const scripts = ["release/install.sh", "release/PKGBUILD", "bin/umbriel-mcp", "scripts/build", "scripts/release"];
  expect(await inProject("shellcheck", "--external-sources", "--source-path=SCRIPTDIR", ...scripts)).toBe("");
});

// Debian does not package actionlint.
test.skipIf(!Bun.which("actionlint") && !Bun.which("micromamba"))(
  "actionlint finds nothing (needs actionlint, or micromamba to install it)",
  async () => {
    const install = (folder) =>
      mustRun(["micromamba", "create", "-y", "-p", join(folder, "env"), "-c", "conda-forge", "actionlint=1.7.12"]);
    const actionlint =
      Bun.which("actionlint") ?? join(await cached("actionlint-1.7.12", install), "env/bin/actionlint");
    expect(await inProject(actionlint, ".github/workflows/release.yml", ".github/workflows/test.yml")).toBe("");
  },
  600_000,
);
