import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { piFolder } from "./harnesses";
import extension from "./umbriel-approval" with { type: "text" };

export function extensionPath(): string {
  return join(piFolder(), "extensions/umbriel-approval.ts");
}

/** Says what it did. A copy that differs is kept, since the user may have changed it. */
export function installExtension(): string {
  const path = extensionPath();
  const source = String(extension);
  let kept = "";
  if (existsSync(path)) {
    if (readFileSync(path, "utf8") === source) return `The approval extension is already at ${path}.`;
    let backup = `${path}.bak`;
    for (let count = 2; existsSync(backup); count++) backup = `${path}.bak-${count}`;
    renameSync(path, backup);
    kept = ` The one that was there is now ${backup}.`;
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, source);
  return `Wrote the approval extension to ${path}.${kept}`;
}
