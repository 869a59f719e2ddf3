import { type Family, thisFamily } from "../base/distribution";
import { Failure, quoted } from "../base/failure";
import { findProgram } from "../base/program";
import { type Command, linesOf, outputOf } from "./command";
import { Omarchy } from "./omarchy";
import { Absent, type Context } from "./service";

export type PackageAction = "install" | "remove" | "update";

interface PackageManager {
  program: string;
  installed: Command;
  pending: Command;
  /** Finds the package's name in a line of `pending`. */
  pendingName: RegExp;
  /** Package names follow these. None answers the manager's own "Proceed?" for the user. */
  install: string[];
  remove: string[];
  update: string[][];
}

const QUERY_MS = 20_000;
const LISTED_UPDATES = 50;
// Without it apt reads an unknown name that has a dot or a plus as a regular expression.
const APT = ["sudo", "apt-get", "-o", "APT::Cmd::Pattern-Only=true"];

const MANAGERS: Record<Family, PackageManager> = {
  arch: {
    program: "pacman",
    installed: { argv: ["pacman", "-Qq"], package: "pacman" },
    pending: { argv: ["checkupdates"], package: "pacman-contrib", answers: [0, 2] },
    pendingName: /^(\S+) \S+ -> /,
    install: ["sudo", "pacman", "-S", "--needed", "--"],
    remove: ["sudo", "pacman", "-Rs", "--"],
    update: [["sudo", "pacman", "-Syu"]],
  },
  debian: {
    program: "apt-get",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: dpkg's own format
    installed: { argv: ["dpkg-query", "-W", "-f", "${db:Status-Status} ${Package}\n"], package: "dpkg" },
    pending: { argv: ["apt-get", "--simulate", "--with-new-pkgs", "upgrade"], package: "apt" },
    pendingName: /^Inst (\S+) \[/,
    install: [...APT, "install", "--"],
    remove: [...APT, "remove", "--"],
    update: [
      ["sudo", "apt-get", "update"],
      ["sudo", "apt-get", "--with-new-pkgs", "upgrade"],
    ],
  },
  fedora: {
    program: "dnf",
    installed: { argv: ["rpm", "-qa", "--qf", "%{NAME}\n"], package: "rpm" },
    pending: { argv: ["dnf", "-q", "check-update"], package: "dnf", answers: [0, 100] },
    pendingName: /^(\S+)\.\w+\s+\d/,
    install: ["sudo", "dnf", "install"],
    remove: ["sudo", "dnf", "remove"],
    update: [["sudo", "dnf", "upgrade"]],
  },
};
const OMARCHY: PackageManager = {
  ...MANAGERS.arch,
  install: ["omarchy", "pkg", "add"],
  remove: ["omarchy", "pkg", "drop"],
  update: [["omarchy", "update"]],
};

function packageManager(context: Context): PackageManager {
  if (Omarchy.find(context)) return OMARCHY;
  const family = thisFamily();
  const candidates = [...(family ? [MANAGERS[family]] : []), ...Object.values(MANAGERS)];
  const manager = candidates.find(({ program }) => findProgram(program, context.env));
  if (!manager) throw new Absent("None of pacman, apt and dnf is installed");
  return manager;
}

export async function pendingUpdates(context: Context): Promise<string[]> {
  const { pending, pendingName } = packageManager(context);
  const lines = linesOf(await outputOf({ ...pending, timeoutMs: QUERY_MS }, context));
  return [...new Set(lines.flatMap((line) => pendingName.exec(line)?.[1] ?? []))];
}

export async function updatesStatus(context: Context): Promise<unknown> {
  const names = await pendingUpdates(context);
  return { pending: names.length, packages: names.slice(0, LISTED_UPDATES) };
}

/** Those of `names` that are not yet as `action` would leave them. */
export async function outstanding(action: "install" | "remove", names: string[], context: Context): Promise<string[]> {
  const listing = await outputOf({ ...packageManager(context).installed, timeoutMs: QUERY_MS }, context);
  const installed = new Set(linesOf(listing).map((line) => line.replace(/^installed /, "")));
  return names.filter((name) => installed.has(name) === (action === "remove"));
}

/** Plain names only: no option, path, pattern, version, or apt's trailing `-` that turns an install into a removal. */
export function checkPackageNames(names: string[]): void {
  const bad = names.find((name) => !/^[a-z\d][\w@.+-]{0,199}$/i.test(name) || /(-|\.rpm|\.deb)$/.test(name));
  if (bad !== undefined) throw new Failure(`Nothing was done: ${quoted(bad)} is not a package name.`);
}

/** To be run in turn, in a terminal. */
export function packageCommands(action: PackageAction, names: string[], context: Context): string[][] {
  const manager = packageManager(context);
  const commands = action === "update" ? manager.update : [[...manager[action], ...names]];
  // The terminal has the compositor's environment, in which other programs, or none, may go by these names.
  const { env } = Omarchy.find(context)?.context ?? context;
  const variables = ["PATH", "OMARCHY_PATH"].filter((name) => env[name]).map((name) => `${name}=${env[name]}`);
  return commands.map((argv) => ["env", ...variables, ...argv]);
}
