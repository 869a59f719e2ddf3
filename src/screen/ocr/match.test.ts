import { expect, test } from "bun:test";
import fc from "fast-check";
import { bounds } from "../../base/geometry";
import { findText, nearestText } from "./match";

/** Text in a grid of cells 10 wide and 20 high. */
function screen(...rows) {
  return rows.flatMap((text, row) => {
    const words = [...text.matchAll(/\S+/g)].map(({ 0: text, index }) => ({
      text,
      confidence: 90,
      box: { x: index * 10, y: row * 20, width: text.length * 10, height: 12 },
    }));
    return words.length > 0 ? [{ text, words, box: bounds(words.map(({ box }) => box)) }] : [];
  });
}

const ranks = (text, target) => findText(screen(text), target).map(({ rank }) => rank);

test("whole words come first, then reading order", () => {
  const matches = findText(screen("Bookmarks", "ok, OK", "OK"), "OK");
  expect(matches.map(({ box, rank }) => [box.x, box.y, rank])).toEqual([
    [0, 20, "whole"],
    [40, 20, "whole"],
    [0, 40, "whole"],
    [20, 0, "part"],
  ]);
});

test("the box holds only the matched characters", () => {
  expect(findText(screen("see /usr/share/fonts now"), "share")[0].box).toEqual({ x: 90, y: 0, width: 50, height: 12 });
});

test("a phrase spans neither rows nor a wide gap", () => {
  expect(findText(screen("Open", "File"), "Open File")).toEqual([]);
  expect(ranks("Open            File", "Open File")).toEqual([]);
  expect(ranks("Open   File", "open\tfile")).toEqual(["whole"]);
});

test.each([
  ["Don’t save", "don't save", "whole"],
  ["Open...", "Open…", "whole"],
  ["a+b (c)", "a+b (c)", "whole"],
  ["打 开 文件", "打开", "similar"],
  ["systemct1", "systemctl", "similar"],
  ["POF", "PDF", "similar"],
  ["0K", "OK", "similar"],
  ["lnbox", "Inbox", "similar"],
  ["OpenFile", "Open File", "similar"],
  ["Cafe", "Café", "similar"],
])("%j is found as %j", (text, target, rank) => {
  expect(ranks(text, target)).toEqual([rank]);
});

test.each([
  ["fall", "fail"],
  ["mail", "mall"],
  ["lo", "10"],
  ["hello", "he11"],
  ["I", "1"],
  ["abc", "a.c"],
  ["Item 12", "Item 13"],
])("%j is not taken for %j", (text, target) => {
  expect(ranks(text, target)).toEqual([]);
});

test("the nearest text has as many words as the target", () => {
  const [nearest] = nearestText(screen("New Window", "then Open Folder here"), "Open File", 1);
  expect(nearest.text).toBe("Open Folder");
});

test("any text finds itself, and any target is safe", () => {
  const text = fc.string({ unit: "binary", minLength: 1, maxLength: 12 });
  const property = fc.property(text, fc.stringMatching(/^[!-~]{1,12}$/), (target, word) => {
    for (const { box } of findText(screen(`${word} ${target}`), target)) expect(box.width).toBeGreaterThan(0);
    expect(ranks(`~ ${word} ~`, word)).toContain("whole");
  });
  fc.assert(property, {
    seed: 3,
    numRuns: 500,
    examples: [
      ["¨", "a"],
      ["\u00a0", "a"],
      ["ß", "SS"],
    ],
  });
});
