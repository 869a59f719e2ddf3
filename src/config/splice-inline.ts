import { diffArrays } from "diff";
import type { AST } from "toml-eslint-parser";
import { isTable, leaves, pairText, same, type Table, type Value, valueAt, valueText } from "./toml";

/** An item of an array or inline table as it will be written. `from` is its old position, if it had one. */
interface Item {
  text: string;
  from?: number;
}

/** The spacing and comments that belong to one item. `trail` is the rest of its line, if no other item is on it. */
interface Margins {
  above: string;
  indent: string;
  beforeComma: string;
  trail: string;
}

interface Layout {
  opening: string;
  margins: Margins[];
  endsInComma: boolean;
  closing: string;
}

/** The source of `node`, which holds `before`, changed as little as possible so that it holds `after`. */
export function patchedValue(text: string, node: AST.TOMLContentNode, before: Value | undefined, after: Value): string {
  if (same(before, after)) return text.slice(...node.range);
  if (node.type === "TOMLInlineTable" && node.body.length > 0 && isTable(after)) {
    return bracketed(text, node, node.body, tableItems(text, node, before, after));
  }
  if (node.type === "TOMLArray" && Array.isArray(before) && Array.isArray(after)) {
    return bracketed(text, node, node.elements, arrayItems(text, node, before, after));
  }
  if (node.type !== "TOMLValue") return valueText(after);
  if (node.kind === "float" && Number.isSafeInteger(after)) return `${after}.0`;
  const staysLiteral = node.kind === "string" && node.style === "literal" && typeof after === "string";
  return staysLiteral && !/['\p{Cc}]/u.test(after) ? `'${after}'` : valueText(after);
}

function tableItems(text: string, node: AST.TOMLInlineTable, before: Value | undefined, after: Table): Item[] {
  const kept = new Set<string>();
  const items = node.body.flatMap((pair, from): Item[] => {
    const keys = pair.key.keys.map((part) => (part.type === "TOMLBare" ? part.name : part.value));
    const value = valueAt(after, keys);
    if (value === undefined) return [];
    for (const [leaf] of leaves(value, keys)) kept.add(JSON.stringify(leaf));
    const head = text.slice(pair.range[0], pair.value.range[0]);
    return [{ from, text: head + patchedValue(text, pair.value, valueAt(before, keys), value) }];
  });
  const added = leaves(after).filter(([keys]) => !kept.has(JSON.stringify(keys)));
  return [...items, ...added.map(([keys, value]) => ({ text: pairText(keys, value) }))];
}

function arrayItems(text: string, node: AST.TOMLArray, before: Value[], after: Value[]): Item[] {
  const origins = oldPositions(before, after);
  return after.map((value, at) => {
    const from = origins[at] ?? -1;
    const element = node.elements[from];
    return element ? { from, text: patchedValue(text, element, before[from], value) } : { text: valueText(value) };
  });
}

/** Items that stay keep their comments. A new one takes the place of one that went from the same spot. */
function oldPositions(before: Value[], after: Value[]): (number | undefined)[] {
  let next = 0;
  let vacant: number[] = [];
  return diffArrays(before, after, { comparator: same }).flatMap(({ added, removed, value }) => {
    if (added) return value.map(() => vacant.shift());
    const positions = value.map(() => next++);
    vacant = removed ? positions : [];
    return removed ? [] : positions;
  });
}

/** Lays `items` out between the brackets of `node` the way its `old` items were. */
function bracketed(text: string, node: AST.TOMLNode, old: AST.TOMLNode[], items: Item[]): string {
  const { opening, margins, endsInComma, closing } = layoutOf(text, node, old);
  const pieces = [opening];
  let passed = 0;
  // Comments on lines of their own outlast the item below them.
  const passTo = (from: number): void => {
    for (const { above } of margins.slice(passed, from)) if (above) pieces.push(above);
    passed = from;
  };
  items.forEach(({ text: source, from }, at) => {
    const neighbour = margins[Math.max(passed - 1, 0)];
    if (from !== undefined) passTo(from + 1);
    const own = margins[from ?? -1] ?? {
      indent: neighbour?.indent ?? "  ",
      beforeComma: "",
      trail: /\r?\n$/.exec(neighbour?.trail ?? opening)?.[0] ?? "",
    };
    const inlineSpace = at === 0 ? (margins[0]?.indent ?? "") : margins[1]?.indent === "" ? "" : " ";
    const keepsIndent = pieces.at(-1)?.endsWith("\n") || from === at;
    const comma = at < items.length - 1 || endsInComma ? "," : "";
    pieces.push((keepsIndent ? own.indent : inlineSpace) + source + own.beforeComma + comma + own.trail);
  });
  passTo(margins.length);
  return pieces.join("") + closing;
}

function layoutOf(text: string, { range: [start, end] }: AST.TOMLNode, items: AST.TOMLNode[]): Layout {
  const gapBefore = (at: number): string =>
    text.slice(items[at - 1]?.range[1] ?? start + 1, items[at]?.range[0] ?? end - 1);
  let [opening, lead] = splitAfterLine(gapBefore(0));
  let endsInComma = opening !== "";
  const margins = items.map((_, at): Margins => {
    const gap = gapBefore(at + 1);
    const comma = gap.replace(/#[^\n]*/g, (comment) => " ".repeat(comment.length)).indexOf(",");
    const indentAt = lead.lastIndexOf("\n") + 1;
    const own = { above: lead.slice(0, indentAt), indent: lead.slice(indentAt) };
    const [trail, rest] = splitAfterLine(gap.slice(comma + 1));
    lead = rest;
    endsInComma = comma >= 0;
    return { ...own, beforeComma: gap.slice(0, Math.max(comma, 0)), trail };
  });
  return { opening: text[start] + opening, margins, endsInComma, closing: lead + text[end - 1] };
}

function splitAfterLine(gap: string): [firstLine: string, rest: string] {
  const at = gap.indexOf("\n") + 1;
  return [gap.slice(0, at), gap.slice(at)];
}
