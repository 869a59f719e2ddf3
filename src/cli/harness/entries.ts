import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { Failure, messageOf } from "../../base/failure";
import { edited } from "../../config/splice";
import { parseToml, type Table, type Value, valueAt } from "../../config/toml";
import { isThisProgram } from "../installation";
import { ENTRY, type Harness } from "./harnesses";
import { parseJsonc, withoutProperty } from "./jsonc";

/** A server named `umbriel` in a harness's config. */
export interface Entry {
  file: string;
  path: string[];
  value: Value;
}

/** Programs that only start the one named in their arguments. */
const LAUNCHERS = ["env", "npx", "bunx"];

function isToml(file: string): boolean {
  return file.endsWith(".toml");
}

function parseConfig(text: string, file: string): Table {
  return isToml(file) ? parseToml(text, file) : parseJsonc(text, file);
}

/** A file that never mentions us is not parsed, so it may be broken. */
export function entriesIn(file: string, { tables }: Harness): Entry[] {
  if (!existsSync(file)) return [];
  try {
    const bytes = readFileSync(file);
    if (!bytes.includes(ENTRY)) return [];
    if (!isUtf8(bytes)) throw new Error(`${file} is not UTF-8`);
    const config = parseConfig(bytes.toString(), file);
    return tables.flatMap((table) => {
      const path = [...table, ENTRY];
      const value = valueAt(config, path);
      return value ? [{ file, path, value }] : [];
    });
  } catch (error) {
    throw new Failure(`A config file cannot be read, and was left as it is. ${messageOf(error)}`);
  }
}

/** opencode keeps the program and its arguments in one list. */
export function commandLineOf(value: Value | undefined): string[] {
  return [valueAt(value, ["command"]), valueAt(value, ["args"])].flat().filter((word) => typeof word === "string");
}

export function runsUs(value: Value | undefined): boolean {
  const [program = "", ...args] = commandLineOf(value);
  const started = LAUNCHERS.includes(basename(program)) ? args.find((word) => !/^-|=/.test(word)) : program;
  return /^(?!@)(.*\/)?umbriel-mcp(@[^/]*)?$/.test(started ?? "") || isThisProgram(started);
}

/** The text with our entry cut out, and every other byte in place. */
export function withoutEntry(text: string, { file, path }: Omit<Entry, "value">): string {
  const data = parseConfig(text, file);
  if (!runsUs(valueAt(data, path))) return text;
  const rest = isToml(file) ? edited({ text, data }, path, undefined).text : withoutProperty(text, path);
  // Cutting a repeated JSON key uncovers the one before it.
  return withoutEntry(rest, { file, path });
}
