import { type Box, centre, contains } from "../../base/geometry";
import type { Desktop } from "../../desktop/desktop";
import { knownLocked } from "../../desktop/lock";
import type { Window } from "../../desktop/model";
import { coverOf, readScene, type Scene, windowsAt } from "../../desktop/scene";
import type { Control } from "../accessibility/tree";
import type { AreaRequest } from "../area";
import { type Capture, captureArea } from "../capture";
import { difference } from "../change/difference";
import { encloses, looksLikeCaret, widened } from "../change/motion";
import { readText } from "../ocr/read";
import type { TextLine } from "../ocr/text";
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
const SURE = 85;

function createKept(): { last?: Kept } {
  return {};
}

/** Reads an area's trees, and its pixels where they say nothing. Unless `fresh`, an unchanged area is not read again. */
export async function look(desktop: Desktop, request: AreaRequest, signal: AbortSignal, fresh = false): Promise<Look> {
  const kept = desktop.once(createKept);
  const [capture, scene] = await Promise.all([captureArea(desktop, request, { signal }), readScene(desktop)]);
  const { area, picture } = capture;
  const now = performance.now();
  const locked = !area.window && (await knownLocked(desktop, scene.windows));
  const windows = area.window ? [area.window] : locked ? [] : windowsAt(scene, area.box);
  const layout = JSON.stringify([
    area.key,
    windows.map(({ id, title, box, hasKeyboard }) => [id, title, box, hasKeyboard]),
  ]);
  const { last } = kept;
  const same = last?.layout === layout && (await looksTheSame(last, capture));
  if (same && last.reusable && !fresh) return { ...last, capture };

  const trees = await Promise.all(windows.map((window) => treeOf(desktop, window, scene.windows, signal)));
  const shown = trees.map(({ window, controls }) => ({
    window,
    controls: area.window ? controls : controls.filter((control) => showsIn(area.box, scene, window, control)),
  }));
  const skip = shown.flatMap(({ controls }) =>
    controls.filter(explainsItsBox).map(({ box }) => widened(box, LABEL_MARGIN)),
  );
  const lines = (await readText(picture, { skip, signal })).filter(isLegible).map(({ text, box }): Item => {
    const window = area.window ?? windows.find((each) => contains(each.box, centre(box)));
    return { role: "ocr", name: text, box, window, seenIn: request };
  });
  const items = [...shown, { window: undefined, controls: [] }].flatMap(({ window, controls }) =>
    inReadingOrder([
      ...withoutRepeats(controls).map((control) => itemOf(control, window)),
      ...lines.filter((line) => line.window === window),
    ]),
  );
  const since = same ? last.since : now;
  const mayLag = trees.some(({ controls }) => controls.some(({ page }) => page)) && now - since < PAGE_LAG_MS;
  kept.last = { capture, trees, items, layout, since, reusable: !mayLag && trees.every(({ gap }) => !gap) };
  return kept.last;
}

export function itemOf(control: Control, window: Window | undefined): Item {
  return { role: control.role, name: control.name, box: control.box, window, control };
}

/** Resolves once the program that was last looked at has worked off what it was sent, if it has a tree. */
export async function programIdle(desktop: Desktop, window: Window | undefined): Promise<void> {
  const tree = desktop.once(createKept).last?.trees.find((each) => each.window.pid === window?.pid);
  await tree?.controls[0]?.source.role().catch(() => {});
}

/** The same pixels, but for a caret in a field whose text is as long as it was. */
async function looksTheSame({ capture, items }: Look, { picture }: Capture): Promise<boolean> {
  const patches = difference(capture.picture, picture);
  if (patches.length === 0) return true;
  const field = items.find(({ control }) => control?.takesText && control.states.includes("focused"))?.control;
  if (!field || !patches.every((patch) => looksLikeCaret(patch) && encloses(field.box, patch.box))) return false;
  const length = await field.source.textLength().catch(() => undefined);
  return typeof field.value === "string" && length === [...field.value].length;
}

function showsIn(area: Box, scene: Scene, window: Window, { box }: Control): boolean {
  const point = centre(box);
  return contains(area, point) && !coverOf(scene, window, { ...point, width: 1, height: 1 });
}

/** Icons and borders come out of OCR as one or two doubtful characters. */
function isLegible({ text, words }: TextLine): boolean {
  return text.length > 2 || words.every(({ confidence }) => confidence >= SURE);
}
