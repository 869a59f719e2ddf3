import { expect, test } from "bun:test";
import { aroundFrame, cutOff, insideShadow, onto } from "./placement";

const box = (x, y, width, height) => ({ x, y, width, height });
const window = box(700, 300, 520, 467);

test("finds a window inside an uneven shadow by its title bar, or by a part of its size", () => {
  const frame = box(0, 0, 572, 519);
  expect(insideShadow(frame, [box(26, 23, 520, 47), box(38, 82, 508, 408)], window)).toEqual(box(26, 23, 520, 467));
  expect(insideShadow(frame, [box(16, 10, 520, 467)], window)).toEqual(box(16, 10, 520, 467));
});

test("makes no guess when the sizes tell nothing", () => {
  expect(insideShadow(box(0, 0, 572, 519), [box(38, 82, 508, 408)], window)).toBeUndefined();
  expect(insideShadow(box(0, 0, 572, 519), [], window)).toBeUndefined();
  expect(aroundFrame(box(0, 0, 300, 200), window)).toBeUndefined();
  expect(cutOff(box(0, 0, 300, 600), window)).toBeUndefined();
});

test("allows for decorations outside the frame, and for device pixels", () => {
  expect(aroundFrame(box(0, 0, 514, 434), window)).toEqual(box(-3, -30, 520, 467));
  expect(onto(box(32, 20, 1040, 934), window)(box(52, 60, 100, 40))).toEqual(box(710, 320, 50, 20));
});
