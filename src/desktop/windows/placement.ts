import { Failure } from "../../base/failure";
import { type Box, boxText, centre, contains, sameBox } from "../../base/geometry";
import type { Result } from "../../base/reply";
import type { Output, Window } from "../model";
import { confirmWindow, ensure, type Scope } from "./confirm";
import { selectOutput } from "./workspaces";

export const CORNERS = ["top_left", "top_right", "bottom_left", "bottom_right"] as const;
export const POSITIONS = [...CORNERS, "left", "right", "top", "bottom", "center"] as const;

/** Leaves room for the border, which lies outside a window's box. */
export const DEFAULT_MARGIN = 16;
/** A terminal rounds its size to whole characters. */
const CHARACTER_CELL = 40;
const SMALLEST_SIDE = 32;

export interface Placement extends Partial<Box> {
  position?: (typeof POSITIONS)[number];
  margin?: number;
  output?: string;
  pin?: boolean;
}

export function inset({ x, y, width, height }: Box, margin: number): Box {
  return { x: x + margin, y: y + margin, width: width - 2 * margin, height: height - 2 * margin };
}

/** The box that a placement means, and the output that it lies on. */
function placedBox(window: Window, outputs: readonly Output[], placement: Placement): [Box, Output] {
  const { x, y, position } = placement;
  const named = selectOutput(outputs, placement.output ?? window.output);
  const anchor = position ?? ((x ?? y) === undefined && named.name !== window.output ? "center" : undefined);
  const { box: now } = window;
  const box = anchor
    ? anchoredBox(window, named, anchor, placement)
    : { x: x ?? now.x, y: y ?? now.y, width: placement.width ?? now.width, height: placement.height ?? now.height };
  const candidates = placement.output === undefined ? [named, ...outputs] : [named];
  const output = candidates.find((other) => other.enabled && contains(other.box, centre(box)));
  if (output && Math.min(box.width, box.height) >= SMALLEST_SIDE) return [box, output];
  throw new Failure(
    `Nothing was done: ${boxText(box)} must have its middle on ${placement.output ?? "an output"} and sides of at ` +
      `least ${SMALLEST_SIDE}. ${named.name} is ${boxText(named.box)}.`,
  );
}

/** A corner is a quarter of the output and an edge a half, unless a size is given. */
function anchoredBox(window: Window, output: Output, anchor: string, placement: Placement): Box {
  const { margin = DEFAULT_MARGIN } = placement;
  const area = inset(output.usable, margin);
  const along = (start: "x" | "y", side: "width" | "height", near: string, far: string): [number, number] => {
    const atEnd = anchor.includes(near) || anchor.includes(far);
    const centred = window.floating && !window.fullscreen ? window.box[side] : Math.round((area[side] * 2) / 3);
    const usual = atEnd ? Math.floor(area[side] / 2) - margin : anchor === "center" ? centred : area[side];
    const size = placement[side] ?? Math.min(usual, area[side]);
    if (size > area[side]) {
      throw new Failure(`Nothing was done: a ${side} of ${size} does not fit in ${boxText(area)} on ${output.name}.`);
    }
    const spare = area[side] - size;
    return [area[start] + (anchor.includes(near) ? 0 : atEnd ? spare : Math.floor(spare / 2)), size];
  };
  const [x, width] = along("x", "width", "left", "right");
  const [y, height] = along("y", "height", "top", "bottom");
  return { x, y, width, height };
}

/** Floats a window and sends it to `box`. It is shown first, since compositors place on the workspace in view. */
export async function floatAt(scope: Scope, start: Window, box: Box, output: Output): Promise<void> {
  const { compositor } = scope.desktop;
  await compositor.requirePlacing?.(start);
  let window = start;
  const step = async (wanted: string, holds: (now: Window) => boolean, act: () => Promise<void>): Promise<void> => {
    window = await ensure(scope, window, wanted, holds, act);
  };
  await step(
    "visible",
    (now) => now.visible,
    () => compositor.focus(window, false),
  );
  await step(
    "windowed",
    (now) => !now.fullscreen,
    () => compositor.setFullscreen(window, false),
  );
  await step(
    "floating",
    (now) => now.floating,
    () => compositor.setFloating(window, true),
  );
  scope.signal.throwIfAborted();
  try {
    await compositor.place(window, box, output);
  } catch (error) {
    // It should not be left afloat for nothing.
    if (!start.floating) await compositor.setFloating(window, false).catch(() => {});
    throw error;
  }
}

export function stateText({ fullscreen, floating, pinned, minimized }: Window): string {
  const states = [
    floating ? "floating" : "tiled",
    fullscreen && "fullscreen",
    pinned && "pinned",
    minimized && "minimized",
  ];
  return states.filter(Boolean).join(" and ");
}

export function placeText(window: Window): string {
  return `${stateText(window)}, ${boxText(window.box)} on ${window.output ?? "no output"}`;
}

export function placeWindow(scope: Scope, window: Window, outputs: Output[], placement: Placement): Promise<Result> {
  const [box, output] = placedBox(window, outputs, placement);
  const { pin = window.pinned } = placement;
  const off = (now: Box, key: keyof Box): number => Math.abs(now[key] - box[key]);
  // A size that is only near counts once the application has answered, and so has chosen it.
  const rounded = (now: Box): boolean =>
    !sameBox({ ...now, x: 0, y: 0 }, { ...window.box, x: 0, y: 0 }) &&
    Math.max(off(now, "x"), off(now, "y")) <= 1 &&
    Math.max(off(now, "width"), off(now, "height")) <= CHARACTER_CELL;
  return confirmWindow(scope, window, {
    holds: (now) =>
      now.floating &&
      !now.fullscreen &&
      now.output === output.name &&
      now.pinned === pin &&
      (sameBox(now.box, box) || rounded(now.box)),
    async act() {
      await floatAt(scope, window, box, output);
      if (pin !== undefined && pin !== window.pinned) await scope.desktop.compositor.setPinned(window, pin);
    },
    describe: placeText,
    hint: `It should be ${boxText(box)}${pin ? " and pinned" : ""}. The application may limit its size.`,
  });
}
