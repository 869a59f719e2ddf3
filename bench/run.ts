import { readdirSync } from "node:fs";
import { Report } from "./support";

const all = readdirSync(import.meta.dir)
  .filter((file) => file.endsWith(".ts") && !["run.ts", "support.ts"].includes(file))
  .map((file) => file.slice(0, -3))
  .sort();
const asked = process.argv.slice(2);
const unknown = asked.filter((suite) => !all.includes(suite));
if (unknown.length > 0) {
  console.error(`No suite ${unknown.join(", ")}. Suites: ${all.join(", ")}`);
  process.exit(2);
}

const report = new Report();
for (const suite of asked.length > 0 ? asked : all) {
  console.log(`\n### ${suite}\n\n| Work | umbriel-mcp | Peer | Ratio | Target |\n|---|---|---|---|---|`);
  await (await import(`./${suite}`)).default(report);
}
console.log(`\nTargets missed: ${report.missed}`);
process.exit(report.missed > 0 ? 1 : 0);
