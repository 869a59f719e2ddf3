import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Family, thisFamily } from "../base/distribution";
import { findProgram } from "../base/program";

export const PROGRAM = "umbriel-mcp";

/** The file that is running, with links resolved. */
export function executablePath(): string {
  return Bun.isStandaloneExecutable ? process.execPath : join(import.meta.dir, "../../bin", PROGRAM);
}

export function isThisProgram(path: string | undefined): path is string {
  return path !== undefined && existsSync(path) && realpathSync(path) === executablePath();
}

/** The path that the user ran, which may be a link. */
export function invokedPath(): string {
  const path = process.argv0.includes("/") ? resolve(process.argv0) : findProgram(process.argv0);
  return isThisProgram(path) ? path : executablePath();
}

/** What a harness should run: the bare name if PATH leads here, and not to another copy or only while npx runs. */
export function harnessCommand(): string {
  const onPath = findProgram(PROGRAM);
  return isThisProgram(onPath) && !onPath.includes("/node_modules/") ? PROGRAM : invokedPath();
}

/** Something else that owns the executable, with its commands. */
export interface Manager {
  name: string;
  update: string;
  remove: string;
}

const SYSTEM_MANAGERS: Record<Family, Manager> = {
  arch: { name: "pacman", update: "yay -S umbriel-mcp-bin", remove: "sudo pacman -R umbriel-mcp-bin" },
  debian: { name: "apt", update: "sudo apt install --only-upgrade umbriel-mcp", remove: "sudo apt remove umbriel-mcp" },
  fedora: { name: "dnf", update: "sudo dnf upgrade umbriel-mcp", remove: "sudo dnf remove umbriel-mcp" },
};
const UNKNOWN_SYSTEM: Manager = {
  name: "the system's package manager",
  update: "its command to upgrade the umbriel-mcp package",
  remove: "its command to remove the umbriel-mcp package",
};
const NIX: Manager = {
  name: "Nix",
  update: "nix profile upgrade umbriel-mcp",
  remove: "nix profile remove umbriel-mcp",
};
const CARGO: Manager = {
  name: "cargo",
  update: "cargo uninstall umbriel-mcp, then install.sh",
  remove: "cargo uninstall umbriel-mcp",
};
const NPM: Manager = {
  name: "npm",
  update: "npm install --global, with the newer package",
  remove: "npm uninstall --global umbriel-mcp",
};
const CHECKOUT: Manager = { name: "git", update: "git pull", remove: "rm -r on the checkout" };

export function managerOf(path: string, family = thisFamily()): Manager | undefined {
  if (/^\/(usr\/)?s?bin\//.test(path)) return family ? SYSTEM_MANAGERS[family] : UNKNOWN_SYSTEM;
  if (path.startsWith("/nix/")) return NIX;
  if (path.includes("/.cargo/bin/")) return CARGO;
  return path.includes("/node_modules/") ? NPM : undefined;
}

/** Undefined when the executable updates and removes itself. */
export function thisManager(): Manager | undefined {
  return managerOf(executablePath()) ?? (Bun.isStandaloneExecutable ? undefined : CHECKOUT);
}
