import { parse, TomlError } from "smol-toml";
import { Failure, quoted } from "../base/failure";

export type Value = string | number | bigint | boolean | Date | Value[] | Table;
export type Table = { [key: string]: Value };

/** Keys from the top of a document. A number is a position in a list, from 0. */
export type Path = readonly (string | number)[];

const MAX_DEPTH = 32;

/** The message never quotes the text, which may hold secrets. */
export function parseToml(text: string, file: string): Table {
  try {
    return parse(text, { integersAsBigInt: "asNeeded", maxDepth: MAX_DEPTH }) as Table;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Failure(`${file}:${error.line}:${error.column}: ${error.message.split("\n")[0]}`);
  }
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function isRuleList(value: unknown): value is Table[] {
  return Array.isArray(value) && value.length > 0 && value.every(isTable);
}

export function valueAt(root: Value | undefined, path: Path): Value | undefined {
  let value = root;
  for (const step of path) {
    if (typeof step === "number") value = Array.isArray(value) ? value[step] : undefined;
    else value = isTable(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }
  return value;
}

export function tableAt(root: Value | undefined, path: Path): Table {
  const value = valueAt(root, path);
  return isTable(value) ? value : {};
}

export function listAt(root: Value | undefined, path: Path): Value[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

/** A copy of `root` with `value` at `path`, or with nothing there for `undefined`. */
export function withValue(root: Table, path: Path, value: Value | undefined): Table {
  return tableAt(replaced(root, path, value), []);
}

function replaced(parent: Value | undefined, [step, ...rest]: Path, value: Value | undefined): Value | undefined {
  if (step === undefined) return value;
  const child = replaced(valueAt(parent, [step]), rest, value);
  if (typeof step === "number") return listAt(parent, []).toSpliced(step, 1, ...(child === undefined ? [] : [child]));
  const { [step]: _, ...others } = tableAt(parent, []);
  return child === undefined ? others : { ...others, [step]: child };
}

export function keysOfEither(a: Value | undefined, b: Value | undefined): string[] {
  return [...new Set([...Object.keys(tableAt(a, [])), ...Object.keys(tableAt(b, []))])];
}

/** Equality in which a table that holds nothing counts as absent, as it does for Umbriel. */
export function same(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b || Bun.deepEquals(a, b)) return true;
  if (isTable(a ?? {}) && isTable(b ?? {})) {
    return keysOfEither(a, b).every((key) => same(valueAt(a, [key]), valueAt(b, [key])));
  }
  return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => same(item, b[at]));
}

/** Everything in `value` that is not a table, with its keys. */
export function leaves(value: Value, keys: string[] = []): [string[], Value][] {
  if (!isTable(value)) return [[keys, value]];
  return Object.entries(value).flatMap(([key, child]) => leaves(child, [...keys, key]));
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, at) => path[at] === step);
}

export function keyText(path: Path): string {
  return path
    .filter((step) => typeof step === "string")
    .map((key) => (/^[\w-]+$/.test(key) ? key : valueText(key)))
    .join(".");
}

/** On one line, in TOML 1.0. */
export function valueText(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (value instanceof Date) return value.toISOString();
  if (isTable(value)) {
    const pairs = Object.entries(value).map(([key, child]) => pairText([key], child));
    return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
  }
  // Written out in full, a number this large would read as an integer that overflows.
  return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
}

export function pairText(keys: Path, value: Value): string {
  return `${keyText(keys)} = ${valueText(value)}`;
}

const SEGMENT = /(?:^|\.)(?:\s*("(?:[^"\\]|\\.)*"|'[^']*')\s*|([^."']+))/gy;

/** A dotted key as TOML spells it, except that only a name with a dot in it needs quotes. */
export function parseKey(text: string): string[] {
  const segments = [...text.matchAll(SEGMENT)];
  const whole = !text.startsWith(".") && segments.map(([source]) => source).join("") === text;
  if (!whole || segments.length === 0 || segments.length > MAX_DEPTH || !text.isWellFormed()) {
    throw new Failure(`${quoted(text)} is not a dotted key such as layout.gap or output."Acme 1.5".scale.`);
  }
  return segments.map(([, inQuotes, bare = ""]) =>
    inQuotes ? String(parseToml(`key = ${inQuotes}`, quoted(text)).key) : bare.trim(),
  );
}
