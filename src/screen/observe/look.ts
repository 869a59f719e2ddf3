import { type Box, centre, contains, intersection, type Point } from "../../base/geometry";
import type { Desktop } from "../../desktop/desktop";
import { knownLocked } from "../../desktop/lock";
import type { Window } from "../../desktop/model";
import { coverOf, readScene, type Scene, windowsAt } from "../../desktop/scene";
import { textOf } from "../accessibility/fields";
import type { Control } from "../accessibility/nodes";
import type { AreaRequest } from "../area";
import { type Capture, captureArea } from "../capture";
import { difference, type Patch } from "../change/difference";
import { encloses, looksLikeCaret, widened } from "../change/motion";
import { readText } from "../ocr/read";
import type { TextLine } from "../ocr/text";
import { discard } from "../picture";
import { explainsItsBox, type Item, inReadingOrder, withoutRepeats } from "./items";
import { treeOf, type WindowTree } from "./trees";

/** What an area holds at one moment. */
export interface Look {
  capture: Capture;
  trees: WindowTree[];
  items: Item[];
}

interface Kept extends Look {
  layout: string;
  /** When the area first looked like this. */
  since: number;
  reusable: boolean;
}

/** A browser tells its tree of a change up to 350 ms after drawing it. */
const PAGE_LAG_MS = 400;
const LABEL_MARGIN = 2;
const LABEL_GAP = 16;
const SURE = 85;

function createKept(): { last?: Kept } {
  return {};
}

/** Reads an area's trees, and its pixels where they say nothing. Unless `fresh`, an unchanged area is not read again. */
export async function look(desktop: Desktop, request: AreaRequest, signal: AbortSignal, fresh = false): Promise<Look> {
  const kept = desktop.once(createKept);
  const [capture, scene] = await Promise.all([captureArea(desktop, request, { signal }), readScene(desktop)]);
  const { area } = capture;
  const now = performance.now();
  const locked = !area.window && (await knownLocked(desktop, scene.windows));
  const windows = area.window ? [area.window] : locked ? [] : windowsAt(scene, area.box);
  const layout = JSON.stringify([
    area.key,
    windows.map(({ id, title, box, hasKeyboard }) => [id, title, box, hasKeyboard]),
  ]);
  const { last } = kept;
  const patches = last?.layout === layout ? difference(last.capture.picture, capture.picture) : undefined;
  if (last && patches?.length === 0) {
    // Memory that is freed at once serves the next capture, and fresh memory costs more than the copying.
    discard(capture.picture);
    capture.picture = last.capture.picture;
  }
  const same = last && patches && (await looksTheSame(last, patches));
  if (same && last.reusable && !fresh) return { ...last, capture };

  const trees = await Promise.all(windows.map((window) => treeOf(desktop, window, scene.windows, signal)));
  const items = await merged(capture, request, scene, trees, signal);
  const since = same ? last.since : now;
  const mayLag = trees.some(({ controls }) => controls.some(({ page }) => page)) && now - since < PAGE_LAG_MS;
  // A window that is not on screen may change without drawing.
  const reusable = !mayLag && (!area.window || area.shown !== undefined) && trees.every(({ gap }) => !gap);
  kept.last = { capture, trees, items, layout, since, reusable };
  return kept.last;
}

/** Window by window from the front: its controls, and the text that they do not explain. */
async function merged(
  { area, picture }: Capture,
  seenIn: AreaRequest,
  scene: Scene,
  trees: readonly WindowTree[],
  signal: AbortSignal,
): Promise<Item[]> {
  const isClear = (window: Window, box: Box): boolean => area.window !== undefined || !coverOf(scene, window, box);
  const shows = (window: Window, point: Point): boolean =>
    area.window !== undefined || (contains(area.box, point) && isClear(window, { ...point, width: 1, height: 1 }));
  const skip = trees.flatMap(({ window, controls }) =>
    controls.flatMap((control) =>
      explainsItsBox(control) && isClear(window, control.box) ? widened(control.box, LABEL_MARGIN) : [],
    ),
  );
  const listed = trees.flatMap(({ window, controls }) =>
    withoutRepeats(controls.filter(({ box }) => shows(window, centre(box)))).map((control) => itemOf(control, window)),
  );
  const lines = (await readText(picture, { skip, signal })).filter((line) => isLegible(line) && !isKnown(line, listed));
  const read = lines.map(({ text, box }): Item => {
    const window = area.window ?? trees.find((tree) => contains(tree.window.box, centre(box)))?.window;
    return { role: "ocr", name: text, box, window, seenIn };
  });
  const groups = Map.groupBy([...listed, ...read], ({ window }) => window);
  return [...trees.map(({ window }) => window), undefined].flatMap((window) =>
    inReadingOrder(groups.get(window) ?? []),
  );
}

export function itemOf(control: Control, window: Window | undefined): Item {
  return { role: control.role, name: control.name, box: control.box, window, control };
}

/** Resolves once the program that was last looked at has worked off what it was sent, if it has a tree. */
export async function programIdle(desktop: Desktop, window: Window | undefined): Promise<void> {
  const tree = desktop.once(createKept).last?.trees.find((each) => each.window.pid === window?.pid);
  await tree?.controls[0]?.source.role().catch(() => {});
}

/** The same pixels, but for a caret in a field whose text is as it was. A space at its end draws nothing. */
async function looksTheSame({ items }: Look, patches: readonly Patch[]): Promise<boolean> {
  const field = items.find(({ control }) => control?.takesText && control.states.includes("focused"))?.control;
  if (typeof field?.value !== "string") return patches.length === 0;
  if (!patches.every((patch) => looksLikeCaret(patch) && encloses(field.box, patch.box))) return false;
  return (await textOf(field.source, field.role === "password", false).catch(() => undefined)) === field.value;
}

/** Icons and borders come out of OCR as one or two doubtful characters. */
function isLegible({ text, words }: TextLine): boolean {
  return text.length > 2 || (/[\p{L}\d]/u.test(text) && words.every(({ confidence }) => confidence >= SURE));
}

/** A check box's label lies beside its box, and a single character on a button is its icon. */
function isKnown({ text, box, words }: TextLine, items: readonly Item[]): boolean {
  const reach = { ...box, x: box.x - LABEL_GAP, width: box.width + 2 * LABEL_GAP };
  const near = items.filter((item) => intersection(item.box, reach));
  if (text.length === 1) return near.some((item) => contains(item.box, centre(box)) && !item.control?.takesText);
  return words.every((word) => near.some(({ name }) => name.includes(word.text)));
}
