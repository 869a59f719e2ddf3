import { createScanner, type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import { lineEnd, lineStart, type Splice, spliced } from "../../config/syntax";
import type { Table } from "../../config/toml";

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

/** The parser refuses a byte-order mark. A space keeps every offset. */
function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, " ");
}

export function parseJsonc(text: string, file: string): Table {
  const errors: ParseError[] = [];
  const value = parse(withoutMark(text), errors, OPTIONS);
  const [first] = errors;
  if (!first) return value;
  throw new Error(`${file}:${text.slice(0, first.offset).split("\n").length}: ${printParseErrorCode(first.error)}`);
}

/** Cuts out a property and one comma. The library's own `modify` would also drop comments and reformat neighbours. */
export function withoutProperty(text: string, path: readonly string[]): string {
  let node = parseTree(withoutMark(text), [], OPTIONS);
  let property: Node | undefined;
  for (const key of path) {
    // Of two equal keys, the later one counts.
    property = node?.children?.findLast((child) => child.children?.[0]?.value === key);
    node = property?.children?.[1];
  }
  if (!property) return text;
  const siblings = property.parent?.children ?? [];
  const comma = commaAfter(text, property) ?? commaAfter(text, siblings[siblings.indexOf(property) - 1]);
  const { offset: start } = property;
  const end = start + property.length;
  if (comma === undefined || comma === end) return spliced(text, [removal(text, start, comma ? end + 1 : end)]);
  return spliced(text, [removal(text, start, end), removal(text, comma, comma + 1)]);
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  const offset = scanner.getTokenOffset();
  return text[offset] === "," ? offset : undefined;
}

/** Takes whole lines if they hold nothing else. */
function removal(text: string, start: number, end: number): Splice {
  const lines = { start: lineStart(text, start), end: lineEnd(text, end) };
  const alone = (text.slice(lines.start, start) + text.slice(end, lines.end)).trim() === "";
  return { ...(alone ? lines : { start, end }), text: "" };
}
