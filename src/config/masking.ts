import type { AST } from "toml-eslint-parser";
import { type Splice, sectionsOf, spliced } from "./syntax";

const MASK = '"<hidden>"';

/** The text without the values under `environment`, which may be secrets, commented-out ones included. */
export function masked(text: string): string {
  const sections = sectionsOf(text);
  const hide = (node: AST.TOMLContentNode): Splice[] => {
    if (node.type === "TOMLInlineTable") return node.body.flatMap(({ value }) => hide(value));
    const [start, end] = node.range;
    // A value over several lines keeps them, so that line numbers stay true.
    return [{ start, end, text: MASK + text.slice(start, end).replace(/[^\r\n]/g, "") }];
  };
  const values = sections.flatMap(({ pairs }) => pairs).filter(({ path }) => path[0] === "environment");
  const hidden = spliced(
    text,
    values.flatMap(({ node }) => hide(node.value)),
  );
  let inside = false;
  return hidden.replace(/^.*$/gm, (line) => {
    if (/^\s*\[/.test(line)) inside = /^\s*\[\s*["']?environment\b/.test(line);
    return inside ? line.replace(/^(\s*#[#\s]*\w+\s*=\s*).+/, `$1${MASK}`) : line;
  });
}
