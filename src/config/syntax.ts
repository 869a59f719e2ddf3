import { type AST, parseTOML } from "toml-eslint-parser";
import { type Path, parseKey } from "./toml";

// A syntax tree of a whole config costs ten times as much as reading it. So text that has been read as valid TOML is
// only cut into statements here, and the parser gets the one value that changes.

export interface Span {
  start: number;
  end: number;
}

export interface Splice extends Span {
  text: string;
}

/** `key = value`, without the comment after it. */
export interface Pair extends Span {
  path: Path;
  value: Span;
}

/** A `[header]` with the pairs under it. The first section of a file has no header. */
export interface Section {
  path: Path;
  header?: Span;
  pairs: Pair[];
}

const TOKEN = new RegExp(
  [
    /"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"{3,5}/,
    /'''.*?'{3,5}/,
    /"[^"\\]*(?:\\.[^"\\]*)*"/,
    /'[^']*'/,
    /#[^\r\n]*/,
    /[^\s"'#[\]{}=]+/,
    / +|./,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gs",
);

export function sectionsOf(text: string): Section[] {
  let section: Section = { path: [], pairs: [] };
  const sections = [section];
  const knownKeys = new Map<string, string[]>();
  const keysIn = (source: string): string[] => knownKeys.getOrInsertComputed(source, parseKey);
  const lastRules = new Map<string, number>();
  for (const { start, end, equals } of statementsOf(text)) {
    if (equals) {
      const path = [...section.path, ...keysIn(text.slice(start, equals))];
      section.pairs.push({
        path,
        start,
        end,
        value: { start: end - text.slice(equals + 1, end).trimStart().length, end },
      });
      continue;
    }
    const brackets = text.startsWith("[[", start) ? 2 : 1;
    const keys = keysIn(text.slice(start + brackets, end - brackets));
    const path: (string | number)[] = [];
    for (const [at, key] of keys.entries()) {
      path.push(key);
      const list = JSON.stringify(path);
      if (brackets === 2 && at === keys.length - 1) lastRules.set(list, (lastRules.get(list) ?? -1) + 1);
      const rule = lastRules.get(list);
      if (rule !== undefined) path.push(rule);
    }
    section = { path, header: { start, end }, pairs: [] };
    sections.push(section);
  }
  return sections;
}

/** A pair has the offset of its `=`, and a header has none. */
function statementsOf(text: string): (Span & { equals?: number })[] {
  const statements: (Span & { equals?: number })[] = [];
  let open: (typeof statements)[number] | undefined;
  let depth = 0;
  // Every character is in some token, so each starts where the last one ended and no match needs to be built.
  for (let start = 0; TOKEN.test(text); start = TOKEN.lastIndex) {
    const first = text.charAt(start);
    if (first === "\n" && depth === 0) open = undefined;
    if (first <= " " || first === "#" || first === "\uFEFF") continue;
    if (!open) {
      open = { start, end: start, equals: undefined };
      statements.push(open);
    }
    open.end = TOKEN.lastIndex;
    if (first === "[" || first === "{") depth++;
    else if (first === "]" || first === "}") depth--;
    else if (first === "=") open.equals ??= start;
  }
  return statements;
}

export function commentsIn(text: string): string[] {
  return (text.match(TOKEN) ?? []).filter((token) => token.startsWith("#"));
}

/** The syntax tree of a pair's value, with the text that its ranges refer to. */
export function parsedValue(text: string, { value }: Pair): { source: string; node: AST.TOMLContentNode } {
  const source = `key = ${text.slice(value.start, value.end)}`;
  const [pair] = parseTOML(source, { tomlVersion: "1.1" }).body[0].body;
  return { source, node: (pair as AST.TOMLKeyValue).value };
}

export function lineStart(text: string, offset: number): number {
  return Math.max(text.lastIndexOf("\n", offset - 1) + 1, text.startsWith("\uFEFF") ? 1 : 0);
}

/** Just past the line break, or the end of a text that has none. */
export function lineEnd(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

/** Insertions at one offset keep their order. */
export function spliced(text: string, splices: Splice[]): string {
  let result = "";
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, splice.start) + splice.text;
    done = Math.max(done, splice.end);
  }
  return result + text.slice(done);
}
