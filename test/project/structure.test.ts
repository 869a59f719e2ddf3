import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { toolReference } from "../../scripts/lib/tool-reference";
import { ROOT } from "../support/client";

/** Each may import from its own line and those below. */
const LAYERS = [
  ["src/main", "src/cli"],
  ["src/mcp"],
  ["src/tools"],
  ["src/health"],
  ["src/desktop", "src/compositors", "src/screen", "src/config", "src/services"],
  ["src/wayland"],
  ["native"],
  ["src/base"],
];

const read = (file) => readFileSync(join(ROOT, file), "utf8");
const filesMatching = (pattern) => [...new Bun.Glob(pattern).scanSync(ROOT)];
const layerOf = (path) => LAYERS.findIndex((folders) => folders.some((folder) => path.startsWith(folder)));
const imports = filesMatching("{src,native}/**/*.ts")
  .filter((file) => !file.endsWith(".test.ts"))
  .flatMap((file) => [...read(file).matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, target]) => ({ file, target })));

test("imports run one way", () => {
  expect(imports.filter(({ file }) => layerOf(file) < 0)).toEqual([]);
  const upwards = imports.filter(({ file, target }) => {
    const layer = target.startsWith(".") ? layerOf(normalize(join(dirname(file), target))) : -1;
    return layer >= 0 && layer < layerOf(file);
  });
  expect(upwards).toEqual([]);
});

test.each([
  ["bun:ffi", "native/"],
  ["@modelcontextprotocol/", "src/mcp/"],
])("%s is used only under %s", (library, folder) => {
  const users = imports.filter(({ target }) => target.startsWith(library));
  expect(users.length).toBeGreaterThan(0);
  expect(users.filter(({ file }) => !file.startsWith(folder))).toEqual([]);
});

test("no tool imports a compositor's adapter", () => {
  expect(imports.filter(({ file, target }) => file.startsWith("src/tools") && target.includes("compositors/"))).toEqual(
    [],
  );
});

test("docs/tools.md is what the definitions generate", () => {
  expect(read("docs/tools.md")).toBe(toolReference());
});

test("every link in the manual leads to a file", () => {
  const links = [...filesMatching("*.md"), ...filesMatching("docs/*.md")].flatMap((file) =>
    [...read(file).matchAll(/\]\(([^):#]+)(?:#[^)]*)?\)/g)].map(([, target]) => join(dirname(file), target)),
  );
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});
