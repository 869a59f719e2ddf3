import { quoted } from "../../base/failure";
import type { Box } from "../../base/geometry";
import type { Window } from "../../desktop/model";
import type { Value } from "../accessibility/fields";
import type { Control } from "../accessibility/nodes";
import type { AreaRequest } from "../area";
import { inRows } from "../ocr/text";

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
const TALLEST_ROW = 40;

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
export function explainsItsBox({ role, name, value, overlapped }: Control): boolean {
  if (overlapped || role === "terminal" || role === "image") return false;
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

/** Row by row from the top, each from the left. Something tall belongs to the row at its top. */
export function inReadingOrder(items: readonly Item[]): Item[] {
  const tops = items.map((item) => ({ item, box: { ...item.box, height: Math.min(item.box.height, TALLEST_ROW) } }));
  return inRows(tops).flatMap((row) => row.map(({ item }) => item));
}
