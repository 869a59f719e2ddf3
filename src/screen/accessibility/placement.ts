import type { Box, Size } from "../../base/geometry";

/** Turns an application's own coordinates into screen ones. */
export type Placement = (local: Box) => Box;

const ROUNDING = 2;
const WIDEST_BORDER = 16;
const TALLEST_TITLE_BAR = 64;

/** The placement under which `local` fills the width of `screen`. */
export function onto(local: Box, screen: Box): Placement {
  const scale = near(local.width, screen.width) ? 1 : screen.width / local.width;
  return ({ x, y, width, height }) => ({
    x: screen.x + (x - local.x) * scale,
    y: screen.y + (y - local.y) * scale,
    width: width * scale,
    height: height * scale,
  });
}

function near(a: number, b: number): boolean {
  return Math.abs(a - b) <= ROUNDING;
}

export function sameSize(a: Size, b: Size): boolean {
  return near(a.width, b.width) && near(a.height, b.height);
}

/**
 * What the compositor calls the window, inside a frame that includes the shadow the application draws.
 * Some part has the window's size, or else a centred title bar has its width.
 */
export function insideShadow(frame: Box, parts: readonly Box[], window: Size): Box | undefined {
  const whole = parts.find((part) => sameSize(part, window));
  if (whole) return whole;
  const x = frame.x + (frame.width - window.width) / 2;
  const y = Math.min(...parts.map((part) => part.y));
  const hasTitleBar = parts.some((part) => part.y === y && near(part.x, x) && near(part.width, window.width));
  const fits = y >= frame.y && y + window.height <= frame.y + frame.height;
  return x > frame.x && hasTitleBar && fits ? { ...window, x, y } : undefined;
}

/** A window that refuses to be as small as its tile loses its right and bottom. */
export function cutOff(frame: Box, window: Size): Box | undefined {
  const overflows = frame.width >= window.width && frame.height >= window.height;
  return overflows ? { ...window, x: frame.x, y: frame.y } : undefined;
}

/** Qt leaves the decorations it draws out of its frame: an even border, and a title bar on top. */
export function aroundFrame(frame: Box, window: Size): Box | undefined {
  const border = (window.width - frame.width) / 2;
  const top = window.height - frame.height - border;
  const plausible = border >= 0 && border <= WIDEST_BORDER && top > border && top <= TALLEST_TITLE_BAR;
  return plausible ? { ...window, x: frame.x - border, y: frame.y - top } : undefined;
}

/** An X11 program may count in pixels that the compositor scales. */
export function sameShape(frame: Size, window: Size): boolean {
  return near((frame.height * window.width) / frame.width, window.height);
}
