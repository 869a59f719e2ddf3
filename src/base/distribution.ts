import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";

export type Family = "arch" | "debian" | "fedora";

/** A package's name in each family, or one name for all three. */
export type PackageName = string | Record<Family, string>;

const INSTALLERS: Record<Family, string> = {
  arch: "sudo pacman -S",
  debian: "sudo apt install",
  fedora: "sudo dnf install",
};
const FAMILIES: Record<string, Family> = { arch: "arch", debian: "debian", ubuntu: "debian", fedora: "fedora" };

export function familyOf(osRelease: string): Family | undefined {
  const { ID = "", ID_LIKE = "" } = parseEnv(osRelease);
  return `${ID} ${ID_LIKE}`
    .split(" ")
    .map((id) => FAMILIES[id])
    .find(Boolean);
}

export function thisFamily(): Family | undefined {
  const path = ["/etc/os-release", "/usr/lib/os-release"].find(existsSync);
  return path ? familyOf(readFileSync(path, "utf8")) : undefined;
}

/** How to get a package here, as in "sudo apt install wf-recorder". */
export function installAdvice(name: PackageName, family = thisFamily()): string {
  const nameIn = (which: Family): string => (typeof name === "string" ? name : name[which]);
  return family ? `${INSTALLERS[family]} ${nameIn(family)}` : `install your distribution's ${nameIn("arch")} package`;
}
