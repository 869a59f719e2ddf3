import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Failure, messageOf } from "../base/failure";
import type { Environment } from "../base/program";
import { CURRENT_MERGING, type UmbrielBinary } from "./binary";
import { type Document, edited } from "./splice";
import {
  isRuleList,
  isTable,
  keysOfEither,
  listAt,
  type Path,
  parseToml,
  type Table,
  type Value,
  valueAt,
  withValue,
} from "./toml";

export interface ConfigFile extends Document {
  /** As Umbriel names it. Relative includes start from this folder, also when the file is a link. */
  path: string;
  /** With links followed. */
  realPath: string;
  /** Why `data` is empty. */
  problem?: string;
}

export interface Config {
  root: ConfigFile;
  /** In the order they are merged: a later one wins, and the root is last. */
  files: ConfigFile[];
  /** What Umbriel ends up with. Its rules are the very objects in each file's `data`. */
  merged: Table;
  listsAdd: boolean;
}

const MAX_FILES = 256;
const MAX_BYTES = 4 << 20;
const FILE_NAME = "umbriel/config.toml";

export function userConfigPath(env: Environment): string {
  return resolve(env.XDG_CONFIG_HOME || join(env.HOME || homedir(), ".config"), FILE_NAME);
}

/** The root that edits go to, which may not exist yet. */
export function ownConfigPath({ env, givenConfig }: UmbrielBinary): string {
  return givenConfig ?? userConfigPath(env);
}

/** The file that Umbriel was given, or else the one that its lookup finds. */
export function configInUse({ env, path, givenConfig }: UmbrielBinary): string {
  if (givenConfig) {
    if (isFile(givenConfig)) return givenConfig;
    throw new Failure(`Umbriel was started with -c ${givenConfig}, and there is no such file.`);
  }
  const systemFolders = (env.XDG_CONFIG_DIRS || "/etc/xdg").split(":").filter(Boolean);
  const dataFolders = [resolve(path, "../../share"), "/usr/share", "/usr/local/share"];
  const user = userConfigPath(env);
  const found = [user, ...[...systemFolders, ...dataFolders].map((folder) => resolve(folder, FILE_NAME))].find(isFile);
  if (found) return found;
  throw new Failure(
    `There is no ${user} and no packaged config to start from. Umbriel is using its built-in keybinds, and any new ` +
      "file would drop them all. The user can copy examples/config.toml from Umbriel's source there.",
  );
}

/** Follows includes as this build does. `known` files stand in for what is on disk. */
export async function loadConfig(
  binary: Pick<UmbrielBinary, "env" | "merging">,
  rootPath: string,
  known: ConfigFile[] = [],
): Promise<Config> {
  const open = (path: string): ConfigFile => known.findLast((file) => file.path === path) ?? readFile(path);
  const root = open(rootPath);
  const hasIncludes = includedPaths(root, binary.env).length > 0;
  const { listsAdd, includeKeys } = hasIncludes ? await binary.merging() : CURRENT_MERGING;
  const files: ConfigFile[] = [];
  const seen = new Set<string>();
  function expand(file: ConfigFile): Table {
    if (seen.has(file.realPath)) return {};
    if (seen.add(file.realPath).size > MAX_FILES) throw new Failure(`The config includes over ${MAX_FILES} files.`);
    const included = includedPaths(file, binary.env, includeKeys)
      .filter(isFile)
      .map((path) => withValue(expand(open(path)), ["include"], undefined));
    files.push(file);
    return [...included, file.data].reduce((base, overlay) => mergedTables(base, overlay, listsAdd));
  }
  return { root, files, merged: expand(root), listsAdd };
}

/** The file whose value for `path` wins. */
export function definingFile({ files }: Config, path: Path): ConfigFile | undefined {
  return files.findLast(({ data }) => valueAt(data, path) !== undefined);
}

export function includedPaths(file: ConfigFile, env: Environment, includeKeys = CURRENT_MERGING.includeKeys): string[] {
  return includeKeys
    .flatMap((key) => listAt(file.data, key))
    .flatMap((entry) => (typeof entry === "string" ? [includedPath(file, entry, env)] : []));
}

/** `file` with each include that `rename` gives a new path for pointed there. */
export function withIncludes(
  file: ConfigFile,
  env: Environment,
  rename: (path: string, entry: string) => string | undefined,
): ConfigFile {
  const renamed = (entry: Value): Value =>
    typeof entry === "string" ? (rename(includedPath(file, entry, env), entry) ?? entry) : entry;
  let document: Document = file;
  for (const key of CURRENT_MERGING.includeKeys) {
    const entries = listAt(file.data, key);
    if (entries.length > 0) document = edited(document, key, entries.map(renamed));
  }
  return { ...file, ...document };
}

/** A file's owner marks it read-only for a reason, even where a rename could replace it. */
export function isWritable({ realPath }: Pick<ConfigFile, "realPath">): boolean {
  return (statSync(realPath).mode & 0o200) !== 0 && mayWrite(realPath) && mayWrite(dirname(realPath));
}

export function mayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function includedPath(file: ConfigFile, entry: string, env: Environment): string {
  const expanded = entry
    .replace(/\$(?:\{([^}]*)\}|([A-Za-z_]\w*))/g, (_, braced, bare) => env[braced ?? bare] ?? "")
    .replace(/^~(?=\/|$)/, () => env.HOME || "~");
  return resolve(dirname(file.path), expanded);
}

/** Files are read on every call, but parsed only when their text has changed. */
const lastRead = new Map<string, Document>();

function readFile(path: string): ConfigFile {
  const file: ConfigFile = { path, realPath: realpathSync(path), text: "", data: {} };
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error("it is larger than 4 MB");
    file.text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
    const known = lastRead.get(path);
    file.data = known?.text === file.text ? known.data : parseToml(file.text, path);
    lastRead.set(path, file);
  } catch (error) {
    const reason = error instanceof TypeError ? "it is not UTF-8" : messageOf(error);
    file.problem = error instanceof Failure ? reason : `${path} cannot be read: ${reason}`;
  }
  return file;
}

function mergedTables(base: Table, overlay: Table, listsAdd: boolean): Table {
  const entries = keysOfEither(base, overlay).map((key) => {
    const [under, over] = [valueAt(base, [key]), valueAt(overlay, [key])];
    if (isTable(under) && isTable(over)) return [key, mergedTables(under, over, listsAdd)];
    return [key, listsAdd && isRuleList(under) && isRuleList(over) ? [...under, ...over] : (over ?? under)];
  });
  return Object.fromEntries(entries);
}
