import { type Pair, parsedValue, type Span, sectionsOf, spliced } from "./syntax";

const MASK = '"<hidden>"';
const HEADER = /^\s*(#[#\s]*)?\[+\s*["']?([\w-]+)[^\]=,]*\]+\s*(?:#|$)/;
const COMMENTED_PAIR = /(#\s*(?:export\s+)?["']?\w+["']?\s*=\s*).+/;
const COMMENTED_PATH = /(#\s*["']?environment["']?\s*(?:\.[^=#]*)?=\s*).+/;

/** The text without the values under `environment`, which may be secrets, commented-out ones included. */
export function masked(text: string): string {
  const splices = sectionsOf(text)
    .flatMap(({ pairs }) => pairs)
    .filter(({ path }) => path[0] === "environment")
    .flatMap((pair) => valueSpans(text, pair))
    // A value over several lines keeps them, so that line numbers stay true.
    .map((span) => ({ ...span, text: MASK + text.slice(span.start, span.end).replace(/[^\r\n]/g, "") }));
  let [table, commentedTable] = ["", ""];
  return spliced(text, splices).replace(/^.+$/gm, (line) => {
    const [, isComment, name] = HEADER.exec(line) ?? [];
    if (name) [table, commentedTable] = [isComment ? table : name, name];
    const inside = table === "environment" || commentedTable === "environment";
    return line.replace(inside ? COMMENTED_PAIR : COMMENTED_PATH, `$1${MASK}`);
  });
}

/** An inline table keeps its names. */
function valueSpans(text: string, pair: Pair): Span[] {
  if (text[pair.value.start] !== "{") return [pair.value];
  const { node } = parsedValue(text, pair);
  const shift = pair.value.start - node.range[0];
  const values = node.type === "TOMLInlineTable" ? node.body.map(({ value }) => value) : [node];
  return values.map(({ range: [start, end] }) => ({ start: start + shift, end: end + shift }));
}
