import { Failure, quoted } from "../../base/failure";
import type { Action } from "../../desktop/controls";
import { type Form, knownActions } from "./catalogue";
import { joinWords, splitWords } from "./words";

/** `name:arg` until late October 2026, then `name word --flag value`. */
export type Spelling = "colon" | "words";

type Value = string | number | boolean | string[];

export interface ParsedAction {
  name: string;
  /** The fields of a typed request. A `workspace` that is a number is a position; a string is a name. */
  args: Record<string, Value>;
  /** The arguments of an action that our catalogue lacks, since their field names are unknown. */
  words?: string[];
}

/** Umbriel refuses a request of over 64 KiB. */
const MAX_LENGTH = 60_000;
const NUMERIC_FIELDS = new Set(["x", "y", "dx", "dy", "fraction", "delta", "nits", "index"]);
const DIGITS = /^\d+$/;

/** Reads an action in either spelling. */
export function parseAction(text: string): ParsedAction {
  if (text.length > MAX_LENGTH) throw new Failure(`An action can be at most ${MAX_LENGTH} characters long.`);
  const [, name, separator, rest = ""] = /^\s*([a-z][a-z0-9-]*)(?:(:|\s+)([^\0]*))?$/.exec(text) ?? [];
  if (!name) throw new Failure(`${quoted(text)} is not an action: write NAME, NAME:ARG or NAME ARG. See list_actions.`);
  if (separator === ":" && !rest.trim()) throw new Failure(`${name} has nothing after its colon.`);
  const form = knownActions().get(name)?.form;
  if (!form) return { name, args: {}, words: separator === ":" ? [rest] : splitWords(rest) };
  if (name === "spawn") return build(name, form, { command: rest || undefined });
  return build(name, form, separator === ":" ? readColon(form, rest.trimEnd()) : readWords(name, form, rest));
}

/** The text for `umbriel msg` or a keybind. Throws when the spelling cannot express an argument. */
export function writeAction(action: ParsedAction, spelling: Spelling): string {
  const rest = spelling === "colon" ? colonArgument(action) : wordArguments(action);
  return rest ? `${action.name}${spelling === "colon" ? ":" : " "}${rest}` : action.name;
}

/** An action that we do not know might do anything. */
export function effectOf({ name }: ParsedAction): Action["effect"] {
  return knownActions().get(name)?.effect ?? "runs-program";
}

/** Field values as written. A workspace that is marked as a name is kept under `name`. */
type Written = Record<string, string | undefined>;

function colonFields({ fields, flag }: Form): string[] {
  return flag ? [...fields, flag] : fields;
}

function readColon(form: Form, rest: string): Written {
  const fields = colonFields(form);
  if (!fields.length) return rest ? { extra: rest } : {};
  const separator = fields.includes("cycle") ? ":" : "/";
  const parts = rest.split(separator);
  const written: Written = {};
  for (const [position, field] of fields.entries()) {
    const value = position === fields.length - 1 ? parts.slice(position).join(separator) : parts[position];
    const name = field === "workspace" ? /^"(.+)"$/s.exec(value ?? "")?.[1] : undefined;
    if (name) written.name = name;
    else if (value) written[field] = value;
    else if (position > 0 && position < parts.length) written.extra = rest;
  }
  return written;
}

function readWords(name: string, form: Form, rest: string): Written {
  const flags = [form.flag, form.fields.includes("workspace") ? "name" : undefined];
  const written: Written = {};
  const positional: string[] = [];
  const words = splitWords(rest).values();
  for (const word of words) {
    if (!word) throw misuse(name, form);
    if (!word.startsWith("--")) {
      positional.push(word);
      continue;
    }
    const flag = word.slice(2);
    const value = words.next().value;
    if (!flags.includes(flag) || written[flag] || !value) throw misuse(name, form);
    written[flag] = value;
  }
  for (const field of form.fields) {
    written[field] = field === "cycle" ? positional.splice(0).join(",") || undefined : positional.shift();
  }
  return { ...written, extra: positional[0] };
}

function build(name: string, form: Form, { extra, name: workspaceName, ...written }: Written): ParsedAction {
  const args: ParsedAction["args"] = {};
  for (const [field, text] of Object.entries(written)) {
    if (text === undefined) continue;
    const value = typedValue(field, text);
    if (value === undefined) throw misuse(name, form);
    args[field] = value;
  }
  if (extra || (workspaceName && "workspace" in args)) throw misuse(name, form);
  if (workspaceName) args.workspace = workspaceName;
  if (!form.fields.slice(0, form.required).every((field) => field in args)) throw misuse(name, form);
  return { name, args };
}

function typedValue(field: string, text: string): Value | undefined {
  if (field === "skip_confirmation") return text === "skip-confirmation" || undefined;
  if (field === "cycle") return text.split(",");
  if (field === "workspace" && DIGITS.test(text)) return Number.isSafeInteger(Number(text)) ? Number(text) : undefined;
  if (!NUMERIC_FIELDS.has(field)) return text;
  return /^[+-]?[\d.]+(e[+-]?\d+)?$/.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

function misuse(name: string, { fields, required, flag }: Form): Failure {
  const usage = fields.map((field, position) => (position < required ? `<${field}>` : `[<${field}>]`));
  if (flag) usage.push(`[--${flag} <${flag}>]`);
  return new Failure(`Wrong arguments for ${name}, which takes ${usage.join(" ") || "none"}.`);
}

function valueText(value: Value | undefined): string {
  return value === true ? "skip-confirmation" : String(value ?? "");
}

function colonArgument({ name, args, words }: ParsedAction): string {
  const form = knownActions().get(name)?.form;
  if (!form) return words?.join("/") ?? "";
  const fields = colonFields(form);
  const parts = fields.map((field, position) => {
    const value = args[field];
    const text = valueText(value);
    if (position < fields.length - 1 && text.includes("/")) {
      throw new Failure(`This build of Umbriel cannot take ${quoted(text)} as a ${field}, because it has a "/".`);
    }
    return field === "workspace" && typeof value === "string" && /^(\d+|".*")$/s.test(text) ? `"${text}"` : text;
  });
  return parts.slice(0, parts.findLastIndex(Boolean) + 1).join(fields.includes("cycle") ? ":" : "/");
}

function wordArguments({ name, args, words = [] }: ParsedAction): string {
  const form = knownActions().get(name)?.form;
  if (!form) return joinWords(words);
  if (name === "spawn") return valueText(args.command);
  const positional = form.fields.flatMap((field) => {
    const value = args[field];
    if (value === undefined || Array.isArray(value)) return value ?? [];
    const text = valueText(value);
    if (field === "workspace" && typeof value === "string" && /^(\d+$|--)/.test(text)) return ["--name", text];
    if (text.startsWith("--")) throw new Failure(`Umbriel would read ${quoted(text)} as a flag, not as a ${field}.`);
    return text;
  });
  const flagged = form.flag && form.flag in args ? [`--${form.flag}`, valueText(args[form.flag])] : [];
  return joinWords([...positional, ...flagged]);
}
