import { quoted } from "../../base/failure";
import { type Box, centre } from "../../base/geometry";
import type { Window } from "../../desktop/model";
import type { Value } from "../accessibility/fields";
import type { Control } from "../accessibility/tree";
import type { AreaRequest } from "../area";

/** One thing on screen: a control from the tree, or else a line of text with the role `ocr`. */
export interface Item {
  role: string;
  name: string;
  box: Box;
  window?: Window;
  control?: Control;
  /** The area in which OCR read it. */
  seenIn?: AreaRequest;
}

const LONGEST_NAME = 500;
const LABEL_REACH = 200;

export function aimOf({ box, control }: Item): Box {
  return control?.aim ?? box;
}

export function itemText({ role, name }: Item, longestName = LONGEST_NAME): string {
  const tidy = name.trim();
  return tidy ? `${role} ${quoted(tidy, longestName)}` : role;
}

/** Its role, name, value and state. */
export function itemDetails(item: Item): string {
  const { value, states = [] } = item.control ?? {};
  return [itemText(item), ...(value === undefined ? [] : [`= ${valueText(value)}`]), ...states].join(" ");
}

function valueText(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value);
  return "hidden" in value ? "(hidden)" : `(${value.characters} characters)`;
}

/** Whether the tree tells all that OCR could find in the control's box. */
export function explainsItsBox({ role, name, value }: Control): boolean {
  if (role === "terminal" || role === "image") return false;
  if (role === "textbox") return value !== undefined && (typeof value === "string" || "hidden" in value);
  if (role === "combobox") return value !== undefined;
  return role === "password" || name !== "" || value !== undefined;
}

/** Leaves out blank text, bullets, and labels that a control beside or below them already has as its name. */
export function withoutRepeats(controls: readonly Control[]): Control[] {
  const bare = (name: string): string =>
    name
      .trim()
      .replace(/[:•◦▪]$/, "")
      .trim();
  const named = Map.groupBy(
    controls.filter(({ role }) => role !== "text" && role !== "heading"),
    ({ name }) => bare(name),
  );
  const labels = (text: Box, { box }: Control): boolean =>
    box.y + box.height > text.y &&
    box.y < text.y + text.height * 2 &&
    box.x < text.x + text.width + LABEL_REACH &&
    box.x + box.width > text.x - LABEL_REACH;
  return controls.filter(({ role, name, box }) => {
    return role !== "text" || (bare(name) !== "" && !named.get(bare(name))?.some((control) => labels(box, control)));
  });
}

/** Row by row from the top, each from the left. */
export function inReadingOrder(items: readonly Item[]): Item[] {
  const rows: { top: Item; items: Item[] }[] = [];
  const line = ({ box }: Item): number => centre({ ...box, height: Math.min(box.height, 40) }).y;
  for (const item of items.toSorted((a, b) => line(a) - line(b))) {
    const row = rows.at(-1);
    const reach = Math.min(item.box.height, row?.top.box.height ?? 0, 40) / 2;
    if (row && line(item) - line(row.top) <= reach) row.items.push(item);
    else rows.push({ top: item, items: [item] });
  }
  return rows.flatMap((row) => row.items.sort((a, b) => a.box.x - b.box.x));
}
