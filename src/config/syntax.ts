import { type AST, parseTOML } from "toml-eslint-parser";
import type { Path } from "./toml";

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** A `key = value` line. */
export interface Pair {
  path: Path;
  node: AST.TOMLKeyValue;
}

/** A `[header]` with the pairs under it. The first section of a file has no header. */
export interface Section {
  path: Path;
  header?: AST.TOMLTable;
  pairs: Pair[];
}

export function keysOf({ key }: AST.TOMLKeyValue): string[] {
  return key.keys.map((part) => (part.type === "TOMLBare" ? part.name : part.value));
}

export function sectionsOf(text: string): Section[] {
  // The parser rejects a byte-order mark. A space in its place keeps every offset.
  const statements = parseTOML(text.replace(/^\uFEFF/, " "), { tomlVersion: "1.1" }).body[0].body;
  const pairsUnder = (path: Path, nodes: AST.TOMLKeyValue[]): Pair[] =>
    nodes.map((node) => ({ path: [...path, ...keysOf(node)], node }));
  const topLevel = statements.filter((node) => node.type === "TOMLKeyValue");
  return [
    { path: [], pairs: pairsUnder([], topLevel) },
    ...statements
      .filter((node) => node.type === "TOMLTable")
      .map((header) => ({ path: header.resolvedKey, header, pairs: pairsUnder(header.resolvedKey, header.body) })),
  ];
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
