import { expect, test } from "bun:test";
import { createPicture, wordsOf } from "./picture";
import { resample } from "./resample";

function resampled(width, height, colourAt, size) {
  const picture = createPicture({ width, height }, {});
  wordsOf(picture).set(
    Array.from({ length: width * height }, (_, index) => colourAt(index % width, Math.floor(index / width))),
  );
  const target = createPicture(size, {});
  resample(picture, target, { x: 0, y: 0, ...size });
  return [...wordsOf(target)].map((word) => word & 0xffffff);
}

test("channels are averaged apart", () => {
  expect(resampled(2, 2, (x) => (x ? 0xff0040 : 0x00ff80), { width: 1, height: 1 })).toEqual([0x7f7f60]);
  expect(resampled(1, 1, () => 0x123456, { width: 2, height: 2 })).toEqual(Array(4).fill(0x123456));
});

test("a line one pixel wide survives any shrinking, wherever it is", () => {
  for (const width of [31, 20, 9, 4]) {
    for (let line = 0; line < 37; line++) {
      expect(resampled(37, 3, (x) => (x === line ? 0xffffff : 0), { width, height: 1 }).some(Boolean)).toBe(true);
    }
  }
});
