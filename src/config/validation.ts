import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname } from "node:path";
import { Failure } from "../base/failure";
import { type Diagnostic, diagnosticText, type UmbrielBinary } from "./binary";
import type { Edit } from "./edit";
import { type Config, type ConfigFile, includedPaths, mayWrite, withIncludes } from "./files";
import { Scratch } from "./scratch";
import type { Path } from "./toml";

export class Rejected extends Failure {}

/** Throws if the edit draws a new complaint. Returns the old ones that remain. */
export async function validated(
  binary: UmbrielBinary,
  before: Config,
  after: Config,
  target: ConfigFile,
  { path, value }: Edit,
): Promise<Diagnostic[]> {
  const diagnostics = await validateCandidate(binary, after, target);
  if (diagnostics.length === 0) return [];
  const old = await binary.validate(before.root.path);
  // Lines and rule numbers shift with an edit, and a first user config has a new path.
  const gist = ({ severity, message }: Diagnostic): string =>
    severity + message.replaceAll(before.root.path, () => after.root.path).replace(/\[\d+\]|rule \d+/g, "");
  const allowance = Map.groupBy(old, gist);
  const added = diagnostics.filter(
    (each) => !allowance.get(gist(each))?.pop() || (value !== undefined && isAbout(each, path)),
  );
  if (added.length > 0) throw new Rejected(`Umbriel does not accept this change:\n${listed(added)}${hintFor(added)}`);
  const errors = diagnostics.filter(isError);
  if (errors.length > 0 && errors.length >= old.filter(isError).length) {
    throw new Failure(`Umbriel refuses the whole config as it is, so fix this first:\n${listed(errors)}`);
  }
  return diagnostics;
}

/** An old warning about the key being set, or its unknown section, means that the new value would be ignored too. */
function isAbout({ message }: Diagnostic, path: Path): boolean {
  const key = path.join(".");
  const unknown = /^unknown key (.*)/.exec(message)?.[1];
  if (unknown) return `${key}.`.startsWith(`${unknown}.`);
  return (
    `${message} `.includes(path[0] === "keybinds" ? `ignoring keybind '${path[1]}' ` : ` ${key} `) ||
    message.startsWith(`${key} `)
  );
}

export function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

function hintFor(diagnostics: Diagnostic[]): string {
  const says = (words: string): boolean => diagnostics.some(({ message }) => message.includes(words));
  if (says("(bad chord)"))
    return "\nJoin modifiers and an XKB key name with + and no spaces: Mod+Shift+Return, Mod+comma.";
  return says("(unknown action") ? "\nSee list_actions. To run a program, write: spawn PROGRAM." : "";
}

function listed(diagnostics: Diagnostic[]): string {
  return diagnostics.slice(0, 10).map(diagnosticText).join("\n");
}

/** What Umbriel says of `config`, whose file `changed` is not on disk yet. */
async function validateCandidate(binary: UmbrielBinary, config: Config, changed: ConfigFile): Promise<Diagnostic[]> {
  using scratch = new Scratch();
  // A copy lies beside its original, where shader paths resolve. Whatever includes a copied file is copied too.
  const originals = new Set([changed]);
  const copies = new Map<string, string>();
  for (const { path } of originals) {
    copies.set(path, scratch.reserve(mayWrite(dirname(path)) ? dirname(path) : tmpdir(), basename(path)));
    for (const file of config.files) if (includedPaths(file, binary.env).includes(path)) originals.add(file);
  }
  for (const file of originals) {
    const copy = copies.get(file.path) ?? "";
    const moved = dirname(copy) !== dirname(file.path);
    const { text } = withIncludes(file, binary.env, (path) => copies.get(path) ?? (moved ? path : undefined));
    writeFileSync(copy, text, { flag: "wx", mode: 0o600 });
  }
  const restored = (text: string): string =>
    [...copies].reduce((result, [path, copy]) => result.replaceAll(copy, () => path), text);
  const diagnostics = await binary.validate(copies.get(config.root.path) ?? config.root.path);
  return diagnostics.map((each) => ({ ...each, place: restored(each.place), message: restored(each.message) }));
}
