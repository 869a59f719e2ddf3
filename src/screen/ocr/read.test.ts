import { afterAll, expect, test } from "bun:test";
import fc from "fast-check";
import { createPicture, wordsOf } from "../picture";
import { findLines } from "./layout";
import { releaseWorkers } from "./pool";
import { readText } from "./read";

const GLYPHS = {
  H: ["X...X", "X...X", "X...X", "XXXXX", "X...X", "X...X", "X...X"],
  E: ["XXXXX", "X....", "X....", "XXXX.", "X....", "X....", "XXXXX"],
  L: ["X....", "X....", "X....", "X....", "X....", "X....", "XXXXX"],
  P: ["XXXX.", "X...X", "X...X", "XXXX.", "X....", "X....", "X...."],
};

let areas = 0;

/** Each call is a new area unless `x` is given, so nothing is carried over from an earlier picture. */
function blank(width, height, x = 10_000 * ++areas) {
  const picture = createPicture({ width, height }, { x, y: 0, width, height });
  wordsOf(picture).fill(0x202020);
  return picture;
}

function fill(picture, { x, y, width, height }, colour) {
  for (let row = y; row < Math.min(y + height, picture.height); row++) {
    wordsOf(picture).fill(colour, row * picture.width + x, row * picture.width + Math.min(x + width, picture.width));
  }
}

function write(picture, text, left, top, size = 2, colour = 0xffffff) {
  for (const [index, letter] of [...text].entries()) {
    for (const [row, dots] of GLYPHS[letter].entries()) {
      for (const { index: column } of dots.matchAll(/X/g)) {
        fill(
          picture,
          { x: left + (index * 6 + column) * size, y: top + row * size, width: size, height: size },
          colour,
        );
      }
    }
  }
  return picture;
}

const places = (lines) =>
  lines.map(({ left, top, right, bottom, key }) => [left, top, right, bottom, key].join()).sort();

afterAll(releaseWorkers);

test("a word's box is in screen units", async () => {
  const picture = { ...write(blank(400, 200), "HELP", 100, 60), covers: { x: -500, y: 40, width: 200, height: 100 } };
  expect(await readText(picture)).toMatchObject([{ text: "HELP", box: { x: -450, y: 70, width: 23, height: 7 } }]);
});

test("a line has one key in any place and any colours", async () => {
  const picture = write(blank(400, 200), "HELP", 10, 10);
  fill(picture, { x: 0, y: 100, width: 400, height: 100 }, 0xffeecc);
  write(picture, "HELP", 231, 143, 2, 0x0000aa);
  write(picture, "HEEL", 10, 50);
  const keys = (await findLines(picture)).sort((a, b) => a.top - b.top).map(({ key }) => key);
  expect(keys).toEqual([keys[0], expect.not.stringMatching(keys[0]), keys[0]]);
});

test("skipped boxes are left out", async () => {
  const picture = write(write(blank(400, 200, 0), "HELP", 10, 10), "HELP", 10, 100);
  const lines = await readText(picture, { skip: [{ x: 0, y: 0, width: 400, height: 50 }] });
  expect(lines.map(({ box }) => box.y)).toEqual([100]);
});

test("searching only the changed rows finds what a whole search finds", async () => {
  const line = fc.record({
    text: fc.stringMatching(/^[HELP]{0,4}$/),
    top: fc.nat(10),
    size: fc.constantFrom(1, 2, 3, 9),
  });
  const change = fc.tuple(fc.nat(5), line);
  const property = fc.asyncProperty(fc.array(change, { minLength: 3, maxLength: 8 }), async (changes) => {
    const slots = new Map();
    const draw = (picture) => {
      for (const [slot, { text, top, size }] of slots) write(picture, text, 8, 4 + slot * 90 + top, size);
      return picture;
    };
    for (const [slot, content] of changes) {
      slots.set(slot, content);
      expect(places(await findLines(draw(blank(260, 540, -1))))).toEqual(
        places(await findLines(draw(blank(260, 540)))),
      );
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
});

test("any picture is read without a fault, and its words lie within it", async () => {
  const side = fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 200 }));
  const patch = fc.record({ x: fc.nat(200), y: fc.nat(200), width: side, height: side, colour: fc.nat(0xffffff) });
  const property = fc.asyncProperty(
    side,
    side,
    fc.array(patch, { maxLength: 150, size: "max" }),
    async (width, height, patches) => {
      const picture = blank(width, height, 0);
      for (const { x, y, colour, ...size } of patches) fill(picture, { x: x % width, y: y % height, ...size }, colour);
      for (const { box } of (await readText(picture)).flatMap(({ words }) => words)) {
        expect(Math.min(box.x, box.y, width - box.x - box.width, height - box.y - box.height)).toBeGreaterThanOrEqual(
          0,
        );
      }
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 150 });
});

test("a line wider than Tesseract takes is still read to its end", async () => {
  const picture = blank(16_000, 30, 0);
  for (let left = 5; left < 15_950; left += 30) write(picture, "HELP", left, 10, 1);
  const last = (await readText(picture)).at(-1).box;
  expect(last.x + last.width).toBeGreaterThan(15_900);
});

test("a cancelled reading rejects, and reading works again after the workers are released", async () => {
  const picture = write(blank(200, 100), "HELP", 10, 10, 3);
  await expect(readText(picture, { signal: AbortSignal.abort(new Error("stopped")) })).rejects.toThrow("stopped");
  await releaseWorkers();
  expect(await readText(picture)).toMatchObject([{ text: "HELP" }]);
});
