import { mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { errorCode, Failure, messageOf, quoted } from "../base/failure";
import { boxText, type Size } from "../base/geometry";
import type { Result } from "../base/reply";
import type { Desktop } from "../desktop/desktop";
import type { Capture } from "./capture";
import { encodeJpeg, encodePng } from "./encode";
import type { Picture } from "./picture";
import { markSeen } from "./seen";

const DEFAULT_WIDTH = 1024;
/** Models shrink an image past either limit, which would make our mapping wrong. A patch is 28x28 pixels. */
const EDGE_LIMIT = 1568;
const PATCH_LIMIT = 1568;

export interface ShowOptions {
  /** 0 never shrinks. A value above the usual limits lifts them. */
  maxWidth?: number;
  /** Encoded in place of the capture's own picture, as when marks are drawn on a copy. */
  drawn?: Picture;
}

export function imageSize({ width, height }: Size, maxWidth: number | undefined, isRegion: boolean): Size {
  const scaled = (factor: number): Size => ({
    width: Math.max(1, Math.round(width * factor)),
    height: Math.max(1, Math.round(height * factor)),
  });
  if (maxWidth === 0) return { width, height };
  const edge = Math.max(EDGE_LIMIT, maxWidth ?? 0);
  let factor = Math.min(1, (maxWidth ?? (isRegion ? edge : DEFAULT_WIDTH)) / width, edge / height);
  const patches = (size: Size): number => Math.ceil(size.width / 28) * Math.ceil(size.height / 28);
  while (maxWidth === undefined && patches(scaled(factor)) > PATCH_LIMIT) factor *= 0.99;
  return scaled(factor);
}

/** A capture as a tool's result, with its mapping to the screen. It becomes the agent's last picture of that area. */
export async function showCapture(
  desktop: Desktop,
  capture: Capture,
  { maxWidth, drawn }: ShowOptions = {},
): Promise<Result> {
  const { area, picture, at } = capture;
  const { covers } = picture;
  const size = imageSize(picture, maxWidth, area.key.startsWith("region"));
  const image = await encodeJpeg(drawn ?? picture, size);
  const notes = [...capture.notes];
  const titleBefore = markSeen(desktop, capture);
  if (titleBefore !== undefined && titleBefore !== area.window?.title) {
    notes.push(`its title has changed since the last capture, when it was ${quoted(titleBefore)}`);
  }
  const step = (units: number, pixels: number): number => Number((units / pixels).toFixed(4));
  const mapping = `(${covers.x} + x * ${step(covers.width, size.width)}, ${covers.y} + y * ${step(covers.height, size.height)})`;
  const lines = [
    `${size.width}x${size.height} image of ${area.label}, covering ${boxText(covers)}, taken ${at.toISOString()}.`,
    `Image pixel (x, y) is screen point ${mapping}.`,
    ...notes.map((note) => `Note: ${note}.`),
  ];
  return { text: lines.join("\n"), image };
}

export function savePath(given: string): string {
  const path = given.startsWith("~/") ? join(homedir(), given.slice(2)) : given;
  if (isAbsolute(path) && /\.png$/i.test(path)) return path;
  throw new Failure(`Nothing was captured: save_to must start with / or ~/ and end in .png, not ${quoted(given)}.`);
}

/** At full resolution. It never replaces a file, or writes through a link. */
export async function savePng(picture: Picture, path: string): Promise<void> {
  const png = await encodePng(picture);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, png, { flag: "wx" });
  } catch (error) {
    const why =
      errorCode(error) === "EEXIST"
        ? "it exists already, and files are never replaced. Choose another name"
        : messageOf(error);
    throw new Failure(`Nothing was saved to ${quoted(path, 4096)}: ${why}.`);
  }
}
