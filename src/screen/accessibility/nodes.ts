import { type Box, bounds, intersection } from "../../base/geometry";
import { type Accessible, optional, type States } from "./accessible";
import type { Value } from "./fields";
import type { Page } from "./page";
import { onto, type Placement, sameSize } from "./placement";
import { type Role, stateWords } from "./roles";

export interface Control {
  source: Accessible;
  role: string;
  name: string;
  value?: Value;
  states: string[];
  /** On screen, without what is scrolled away. */
  box: Box;
  /** The part to click, where the middle of `box` may miss. */
  aim?: Box;
  takesText: boolean;
  /** The web page it is part of. */
  page?: Page;
  /** The first words of the row or list item that it is in. A list may reuse the same controls for another. */
  row?: string;
  /** How many menus and dialogs deep it lies. */
  layer: number;
  /** One of those lies over part of it. */
  overlapped?: boolean;
}

export interface Surroundings {
  /** The box of the combo box that this is a part of. */
  comboBox?: Box;
  place: Placement;
  /** Undefined in a popup, which may reach beyond its window. */
  clip?: Box;
  parent: Box;
  page?: Page;
  layer: number;
  /** Inside a row, tab or control, which is named or listed according to what it holds. */
  nested?: boolean;
}

export interface Node {
  source: Accessible;
  number: number;
  role: Role;
  states: States;
  box: Box;
  around: Surroundings;
}

const TWO_LINES = 22;

/** Chromium counts a page in device pixels, and the view that it fills in logical ones. */
export function insidePage(source: Accessible, local: Box, outer: Surroundings): Surroundings {
  const scaled = onto(local, outer.parent);
  const place = sameSize(scaled(local), outer.parent) ? scaled : outer.place;
  return { ...outer, place, page: { source, box: place(local), toLocal: onto(place(local), local) } };
}

export function visiblePart({ box, around }: Node): Box | undefined {
  return intersection(box, around.clip ?? box);
}

/** The middle of a page's link or text that runs over several lines may be on something else. */
export async function wrappedStart(node: Node): Promise<Box | undefined> {
  const { source, box, around } = node;
  if (!around.page || box.height < TWO_LINES) return undefined;
  const local = await optional(source.firstCharacterBox("screen"));
  const first = local && intersection(around.place(local), visiblePart(node) ?? box);
  return first && box.height > first.height * 1.5 ? first : undefined;
}

export function isText({ role }: Control): boolean {
  return role === "text";
}

export function isTitle({ role, name }: Control): boolean {
  return ["text", "cell", "item", "heading", "link"].includes(role) && /[\p{L}\p{N}]/u.test(name);
}

export function listed(node: Node, details: Partial<Control>): Control[] {
  const box = visiblePart(node);
  const { source, role, states, around } = node;
  if (!box || box.width < 2 || box.height < 2) return [];
  const plain = { source, role: role.name, states: stateWords(states), takesText: false };
  return [{ ...plain, ...details, name: details.name ?? "", box, page: around.page, layer: around.layer }];
}

/** A page's text comes in a piece for each change of style. */
export function joinRuns(controls: Control[]): Control[] {
  const joined: Control[] = [];
  for (const control of controls) {
    const last = joined.at(-1);
    const touches = last && last.box.y === control.box.y && Math.abs(last.box.x + last.box.width - control.box.x) <= 2;
    if (touches && isText(last) && isText(control)) {
      const box = bounds([last.box, control.box]);
      joined[joined.length - 1] = { ...last, name: last.name + control.name, box, aim: last.aim ?? last.box };
    } else joined.push(control);
  }
  return joined;
}
