import { expect, test } from "bun:test";
import fc from "fast-check";
import { bounds } from "../../base/geometry";
import { difference, enclosing } from "./difference";
import { Watcher } from "./settle";

const covers = { x: -100, y: 50, width: 400, height: 200 };

function picture(marks = [], scale = 1) {
  const [width, height] = [covers.width * scale, covers.height * scale];
  const words = new Uint32Array(width * height).fill(0xffffff);
  for (const [x, y, w, h, colour = 0] of marks) {
    for (let row = y; row < y + h; row++) words.fill(colour, row * width + x, row * width + x + w);
  }
  return { pixels: new Uint8Array(words.buffer), width, height, covers };
}

/** A screen that shows `marksAt(time)`, drawn every 20 ms on a clock of its own. */
function watch(marksAt) {
  let time = 0;
  const frames = {
    now: () => time,
    async next(ms) {
      const [end, shown] = [time + ms, JSON.stringify(marksAt(time))];
      while (time < end) {
        time = Math.min(time + 20, end);
        if (JSON.stringify(marksAt(time)) !== shown) return picture(marksAt(time));
      }
    },
  };
  const watcher = new Watcher(frames, picture(marksAt(0)));
  return { watcher, frames, change: () => watcher.change(watcher.picture, 500, 10_000) };
}

const letter = (x) => [
  [x, 20, 1, 12],
  [x, 31, 7, 1],
];
const blinking = (time, shape) => (Math.floor(time / 600) % 2 ? [] : [shape]);
const spinner = (time) => {
  const angle = (time / 1000) * 2 * Math.PI;
  return [[Math.round(300 + 14 * Math.cos(angle)), Math.round(100 + 14 * Math.sin(angle)), 4, 4]];
};

test("finds exactly the changed pixels, in screen units, at any scale", () => {
  const mark = fc.tuple(fc.nat(380), fc.nat(180), fc.integer({ min: 1, max: 20 }), fc.integer({ min: 1, max: 20 }));
  const property = fc.property(
    fc.array(mark, { minLength: 1, maxLength: 6 }),
    fc.constantFrom(1, 2),
    (marks, scale) => {
      const patches = difference(picture([], scale), picture(marks, scale));
      const expected = marks.map(([x, y, width, height]) => ({
        x: covers.x + x / scale,
        y: covers.y + y / scale,
        width: width / scale,
        height: height / scale,
      }));
      expect(bounds(patches.map(({ box }) => box))).toEqual(bounds(expected));
    },
  );
  fc.assert(property, { seed: 1 });
});

test("ignores the unused byte, and takes a new size as a change of everything", () => {
  expect(difference(picture(), picture([[0, 0, 9, 9, 0xffffffff]]))).toEqual([]);
  expect(difference(picture(), picture([], 2))).toEqual([{ box: covers, filled: 1 }]);
  expect(enclosing([{ x: 0.5, y: -0.5, width: 1, height: 1 }])).toEqual({ x: 0, y: -1, width: 2, height: 2 });
});

test.each([
  ["bar", [40, 18, 1, 16]],
  ["block", [40, 18, 8, 16]],
  ["underline", [40, 32, 8, 2]],
])("a blinking %s is no change, even when it stops, and does not delay one", async (_, caret) => {
  expect(await watch((time) => blinking(time, caret)).change()).toBeUndefined();
  expect(await watch((time) => (time < 4000 ? blinking(time, caret) : [])).change()).toBeUndefined();
  const typing = watch((time) => [...blinking(time, caret), ...(time >= 3000 ? letter(100) : [])]);
  expect(await typing.change()).toMatchObject({ kind: "lasting", afterMs: 3000, box: { x: 0, y: 70, width: 7 } });
  expect(typing.frames.now()).toBe(3500);
});

test("a character shaped like a caret is a change once it stays", async () => {
  const change = await watch((time) => (time >= 100 ? [[40, 18, 1, 12]] : [])).change();
  expect(change).toMatchObject({ kind: "lasting", box: { x: -60, y: 68, width: 1, height: 12 } });
});

test("a spinner is called one, long before the deadline, and is left out of a real change", async () => {
  const alone = watch(spinner);
  expect(await alone.change()).toMatchObject({ kind: "animation" });
  expect(alone.frames.now()).toBeLessThan(2500);
  const change = await watch((time) => [...spinner(time), ...(time >= 200 ? letter(100) : [])]).change();
  expect(change).toMatchObject({ kind: "lasting", box: { x: 0, y: 70, width: 7, height: 12 } });
});

test("a label that changes beside a spinner is not taken for part of it", async () => {
  const { watcher } = watch((time) => [...spinner(time), ...(time >= 1800 ? [[322, 96, 30, 10]] : [])]);
  const change = await watcher.change(watcher.picture, 1000, 10_000);
  expect(change).toMatchObject({ kind: "lasting", settledAfterMs: 1800 });
});

test("slow typing is waited out to its last character", async () => {
  const typed = (time) =>
    Array.from({ length: Math.min(20, Math.floor(time / 300)) }, (_, at) => letter(at * 8)).flat();
  expect(await watch(typed).change()).toMatchObject({ afterMs: 300, settledAfterMs: 6000, box: { width: 159 } });
});

test("says when a change was undone, and when it never settled", async () => {
  const flash = await watch((time) => (time >= 100 && time < 300 ? [[0, 0, 200, 100]] : [])).change();
  expect(flash).toMatchObject({ kind: "undone", box: { width: 200, height: 100 } });
  const video = watch((time) => [[0, 0, 200, 100, time]]);
  expect(await video.change()).toMatchObject({ kind: "lasting", settledAfterMs: undefined });
  expect(video.frames.now()).toBe(10_000);
});
