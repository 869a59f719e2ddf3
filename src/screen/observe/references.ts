import { sleep, within } from "../../base/deadline";
import { Failure, quoted } from "../../base/failure";
import { centre, contains, type Point, pointText } from "../../base/geometry";
import type { Desktop } from "../../desktop/desktop";
import { type Window, windowText } from "../../desktop/model";
import { optional } from "../accessibility/accessible";
import type { Control } from "../accessibility/nodes";
import { reaches } from "../accessibility/page";
import { aimOf, type Item, itemText } from "./items";
import { itemOf, look } from "./look";
import { isSame, type Listed, registryOf } from "./registry";
import { treeOf } from "./trees";

export interface Referenced {
  point: Point;
  window: Window | undefined;
  label: string;
}

interface Found extends Referenced {
  control?: Control;
}

const FOCUS_LIMIT_MS = 3000;
const FOCUS_CHECK_MS = 4;

export function knownReference(desktop: Desktop, ref: string): Listed {
  const known = registryOf(desktop).get(ref);
  if (known) return known;
  throw new Failure(`Refused: observe has given no reference ${quoted(ref)} on this desktop, so nothing was done.`);
}

/** Where `ref` is now. It is looked for afresh, and refused unless it is the same thing and a click would reach it. */
export async function resolveReference(desktop: Desktop, ref: string, signal: AbortSignal): Promise<Found> {
  const known = knownReference(desktop, ref);
  const label = `${ref} ${itemText(known, 60)}`;
  const refuse = (why: string): Failure =>
    new Failure(`Refused: ${label} ${why}. Nothing was done. Call observe again.`);
  const windows = await desktop.compositor.windows();
  const window = windows.find(({ id }) => id === known.window?.id);
  if (known.window && !window) throw refuse("is stale: its window has closed");
  if (window && !window.visible) throw refuse(`is in ${windowText(window)}, which is hidden`);
  let items: Item[];
  if (known.seenIn || !window) items = (await look(desktop, known.seenIn ?? {}, signal)).items;
  else {
    const { controls, gap, menuIsOpen } = await treeOf(desktop, window, windows, signal, known.control?.source.id);
    if (gap === "silent") throw refuse("cannot be checked: its program does not answer");
    if (menuIsOpen && known.control?.layer === 0 && !known.role.startsWith("menu")) {
      throw refuse("is behind an open menu, which a click would only close: choose from it, or press Escape");
    }
    items = controls.map((control) => itemOf(control, window));
  }
  const item = items.find((each) => isSame(known, each));
  if (!item) throw refuse("is stale: it has gone or changed, or is covered or scrolled out of view");
  const { control } = item;
  const point = centre(aimOf(item));
  if (control?.states.includes("disabled")) throw refuse("is disabled");
  if (control?.page && !(await reaches(control.page, control.source, aimOf(item), signal))) {
    throw refuse(`lies under something else on the page at ${pointText(point)}`);
  }
  // A menu may overhang its window.
  return { point, window: window && contains(window.box, point) ? window : undefined, label, control };
}

/** Gives the field `ref` the keyboard, with the caret after its text. One that has it keeps its caret and selection. */
export async function focusReference(
  desktop: Desktop,
  ref: string,
  click: (target: Referenced) => Promise<void>,
  signal: AbortSignal,
): Promise<Referenced> {
  const target = await resolveReference(desktop, ref, signal);
  const { control, window, label } = target;
  if (control && !control.takesText) throw new Failure(`Refused: ${label} takes no text, so nothing was done.`);
  if (control?.states.includes("focused") && window?.hasKeyboard) return target;
  await click(target);
  if (!control) return target;
  const { source } = control;
  const deadline = performance.now() + FOCUS_LIMIT_MS;
  // Asking for focus events would make every program on the desktop send them.
  while (!(await within(source.states(), FOCUS_LIMIT_MS, signal))?.has("focused")) {
    if (performance.now() > deadline) {
      throw new Failure(`${label} was clicked but did not take the focus, so nothing was typed. Call observe again.`);
    }
    await sleep(FOCUS_CHECK_MS, signal);
  }
  const length = control.role === "terminal" ? 0 : await optional(source.textLength());
  if (length) await optional(source.moveCaret(length));
  return target;
}
