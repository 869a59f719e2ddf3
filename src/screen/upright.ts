import type { Box, Size, Transform } from "../base/geometry";
import type { Frame } from "../wayland/capture";
import { createPicture, type Picture, toPixels, wordsOf } from "./picture";

/** For each transform: whether the buffer's axes are swapped, and whether its columns and its rows run backwards. */
const ORIENTATIONS: Record<Transform, [swapped: boolean, reverseX: boolean, reverseY: boolean]> = {
  normal: [false, false, false],
  90: [true, false, true],
  180: [false, true, true],
  270: [true, true, false],
  flipped: [false, true, false],
  "flipped-90": [true, false, false],
  "flipped-180": [false, false, true],
  "flipped-270": [true, true, true],
};

export function uprightSize({ width, height, transform }: Frame): Size {
  return ORIENTATIONS[transform][0] ? { width: height, height: width } : { width, height };
}

/** Copies the part of `frame` that shows `wanted`, given that all of it shows `covers`. No pixel is resampled. */
export function uprightPicture(frame: Frame, covers: Box, wanted: Box = covers): Picture {
  const crop = toPixels({ ...uprightSize(frame), covers }, wanted);
  const picture = createPicture(crop, wanted);
  const { bytes, stride, format } = frame;
  const [swapped, reverseX, turnedOver] = ORIENTATIONS[frame.transform];
  const reverseY = turnedOver !== frame.bottomUp;
  const column = reverseX ? -format.bytes : format.bytes;
  const row = reverseY ? -stride : stride;
  const [right, down] = swapped ? [row, column] : [column, row];
  const corner = (reverseX ? (frame.width - 1) * format.bytes : 0) + (reverseY ? (frame.height - 1) * stride : 0);
  const start = corner + crop.x * right + crop.y * down;
  if (right === 4 && format.red === 16 && format.blue === 0) copyRows(bytes, start, down, picture);
  else convert(frame, start, right, down, picture);
  return picture;
}

function copyRows(bytes: Uint8Array, start: number, down: number, { pixels, width, height }: Picture): void {
  const [rows, length] = down === width * 4 ? [1, pixels.length] : [height, width * 4];
  for (let y = 0; y < rows; y++) pixels.set(bytes.subarray(start + y * down, start + y * down + length), y * length);
}

function convert({ bytes, format }: Frame, start: number, right: number, down: number, picture: Picture): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const words = wordsOf(picture);
  const { width, height } = picture;
  const { red, green, blue } = format;
  const packed = format.bytes === 3;
  for (let y = 0, index = 0; y < height; y++) {
    for (let x = 0, at = start + y * down; x < width; x++, at += right) {
      const word = packed ? view.getUint16(at, true) | (view.getUint8(at + 2) << 16) : view.getInt32(at, true);
      words[index++] = (((word >> red) & 255) << 16) | (((word >> green) & 255) << 8) | ((word >> blue) & 255);
    }
  }
}
