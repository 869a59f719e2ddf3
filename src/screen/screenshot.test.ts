import { expect, test } from "bun:test";
import { randomFillSync } from "node:crypto";
import { encodeJpeg } from "./encode";
import { createPicture } from "./picture";
import { imageSize } from "./screenshot";

test("no image has an edge over 1568 unless asked", () => {
  expect(imageSize({ width: 1080, height: 3840 }, undefined, false)).toEqual({ width: 441, height: 1568 });
  expect(imageSize({ width: 3840, height: 2160 }, 2560, false)).toEqual({ width: 2560, height: 1440 });
  expect(imageSize({ width: 9000, height: 1 }, undefined, true)).toEqual({ width: 1568, height: 1 });
});

test("by default no model shrinks it further, which would break its mapping", () => {
  const { width, height } = imageSize({ width: 1500, height: 1500 }, undefined, true);
  expect(Math.ceil(width / 28) * Math.ceil(height / 28)).toBeWithin(1400, 1569);
});

test("even noise stays under a megabyte", async () => {
  const picture = createPicture({ width: 1456, height: 819 }, { x: 0, y: 0, width: 1456, height: 819 });
  randomFillSync(picture.pixels);
  expect((await encodeJpeg(picture, picture)).length).toBeLessThan(1_000_000);
});
