// Prints release/NOTICES.md, then the licence of every package named in a build's metafile.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const { inputs } = await Bun.file(process.argv[2] ?? "").json();
const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);

function notice(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (!license && files.length === 0) throw new Error(`${name} states no licence.`);
  const texts = files.sort().map((file) => `\n\n~~~\n${readFileSync(join(folder, file), "utf8").trim()}\n~~~`);
  return `## ${name} ${version}${license ? ` (${license})` : ""}${texts.join("")}`;
}

const bun = readFileSync("node_modules/bun-types/docs/project/license.mdx", "utf8").replace(/^---[\s\S]*?---\s*/, "");
const sections = [
  readFileSync("release/NOTICES.md", "utf8").trim(),
  `## Bun ${Bun.version}, in its own words\n\n${bun.replaceAll("\n## ", "\n### ").trim()}`,
  ...[...new Set(folders)].map(notice).sort(),
];
console.log(sections.join("\n\n"));
