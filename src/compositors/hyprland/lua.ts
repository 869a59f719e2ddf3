import { Failure, quoted } from "../../base/failure";
import { LOG_STREAM_WORD } from "./sockets";

export type LuaValue = string | number | boolean | LuaValue[] | LuaTable;
/** Keys are Lua names. A field that is undefined is left out. */
export type LuaTable = { [key: string]: LuaValue | undefined };

/** `hl.dsp.NAME(ARGS)`, whose arguments are plain values and so cannot run anything. */
export interface LuaCall {
  name: string;
  args: LuaValue[];
}

/** Every byte but a few harmless ones is escaped, which also hides `;`, `/` and brackets from Hyprland's framing. */
export function luaString(text: string): string {
  if (text.includes("\0")) throw new Failure("Nothing was sent: Hyprland cuts text short at a NUL character.");
  const escaped = (character: string): string => `\\${String(character.charCodeAt(0)).padStart(3, "0")}`;
  const bytes = Buffer.from(text).toString("latin1");
  const body = bytes
    .replace(/[^\w .:-]/g, escaped)
    .replaceAll(LOG_STREAM_WORD, (word) => escaped(word) + word.slice(1));
  return `"${body}"`;
}

export function luaLiteral(value: LuaValue, quote = luaString): string {
  if (typeof value === "string") return quote(value);
  // Lua would read NaN or Infinity as an unset variable.
  if (typeof value === "number" && !Number.isFinite(value))
    throw new Failure(`Nothing was sent: ${value} is no number.`);
  if (typeof value !== "object") return String(value);
  const fields = Array.isArray(value)
    ? value.map((item) => luaLiteral(item, quote))
    : Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : `${key}=${luaLiteral(item, quote)}`));
  return `{${fields.join(", ")}}`;
}

export function luaCallText({ name, args }: LuaCall, quote = luaString): string {
  return `hl.dsp.${name}(${args.map((value) => luaLiteral(value, quote)).join(", ")})`;
}

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d+(?:\.\d+)?|[a-z_][\w.]*|\S/gis;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", '"': '"', "'": "'" };
const NESTING_LIMIT = 4;

/** Reads one dispatcher call with literal arguments. Lua that computes anything is refused: it cannot be judged. */
export function parseLuaCall(text: string): LuaCall {
  const refuse = (): never => {
    throw new Failure(
      `The action ${quoted(text)} was not sent: Lua must be one hl.dsp call whose arguments are plain strings, ` +
        'numbers, booleans and tables, such as hl.dsp.focus({workspace="2"}). See list_actions.',
    );
  };
  const tokens = (text.match(TOKEN) ?? []).reverse();
  const accept = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;

  function list<Item>(end: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!accept(end)) {
      items.push(item());
      if (!accept(",") && tokens.at(-1) !== end) refuse();
    }
    return items;
  }

  function field(depth: number): [string, LuaValue] {
    const key = tokens.pop() ?? "";
    return /^(?!true$|false$)[a-z_]\w*$/i.test(key) && accept("=") ? [key, value(depth)] : refuse();
  }

  function value(depth: number): LuaValue {
    const token = tokens.pop() ?? "";
    if (/^["']./s.test(token)) return token.slice(1, -1).replace(/\\(.)/gs, (_, letter) => ESCAPES[letter] ?? refuse());
    if (/^-?\d/.test(token)) return Number(token);
    if (token === "true" || token === "false") return token === "true";
    if (token !== "{" || depth === NESTING_LIMIT) refuse();
    if (tokens.at(-2) === "=") return Object.fromEntries(list("}", () => field(depth + 1)));
    return list("}", () => value(depth + 1));
  }

  const name = /^hl\.dsp\.([a-z_]+(?:\.[a-z_]+)?)$/.exec(tokens.pop() ?? "")?.[1] ?? refuse();
  const args = accept("(") ? list(")", () => value(0)) : [value(0)];
  return tokens.length === 0 ? { name, args } : refuse();
}
