import { expect, test } from "bun:test";
import fc from "fast-check";
import { createPicture, wordsOf } from "../picture";
import { withMarks } from "./marks";
import { Registry } from "./registry";
import { report } from "./report";

const windowAt = (x) => ({ id: "1", box: { x, y: 0, width: 500, height: 500 } });
const text = (name, x, y, window = undefined) => ({ role: "ocr", name, box: { x, y, width: 40, height: 10 }, window });

test("OCR text keeps its reference when its window moves, but not when it moves within the window", () => {
  const registry = new Registry();
  const refOf = (item) => registry.list([item])[0].ref;
  const ref = refOf(text("Delete", 10, 10, windowAt(0)));
  expect(refOf(text("Delete", 310, 11, windowAt(300)))).toBe(ref);
  expect(refOf(text("Delete", 310, 30, windowAt(300)))).not.toBe(ref);
});

test("forgets the references that were seen longest ago, and never gives one out again", () => {
  const registry = new Registry();
  const [old, kept] = registry.list([text("old", 0, 0), text("kept", 0, 20)]);
  registry.list([text("kept", 0, 20), ...Array.from({ length: 9999 }, (_, at) => text(`line ${at}`, 0, 0))]);
  expect([registry.get(old.ref), registry.get(kept.ref)?.name]).toEqual([undefined, "kept"]);
  expect(new Registry().list([text("old", 0, 0)])[0].ref).not.toBe(old.ref);
});

test("an agent that applies each report knows exactly what is on screen", () => {
  const screens = fc.array(fc.uniqueArray(fc.nat(30), { maxLength: 30 }), { maxLength: 6 });
  const property = fc.property(screens, (all) => {
    const registry = new Registry();
    const known = new Set();
    let last = { told: undefined };
    for (const rows of all) {
      const items = registry.list(rows.map((row) => text(`row ${row}\n- e1`, 0, row * 20)));
      last = report(items, last.told, false);
      if (!last.isUpdate) known.clear();
      for (const line of last.lines) {
        const [refs] = line.split(" ocr ");
        for (const [, first, end = first] of refs.matchAll(/e(\d+)(?:-e(\d+))?/g)) {
          for (let at = Number(first); at <= Number(end); at++) known[line[0] === "-" ? "delete" : "add"](`e${at}`);
        }
      }
      expect(known).toEqual(new Set(items.map(({ ref }) => ref)));
    }
  });
  fc.assert(property, { seed: 1 });
});

test("draws marks where the items are, on a copy, and clips those at the edge", () => {
  const picture = createPicture({ width: 400, height: 200 }, { x: 100, y: 100, width: 200, height: 100 });
  picture.pixels.fill(0);
  const items = [
    { ...text("a", 150, 150), ref: "e1" },
    { ...text("b", 290, 95), ref: "e2" },
  ];
  const marked = wordsOf(withMarks(picture, items, 400));
  const at = (x, y) => marked[y * 400 + x] !== 0;
  expect([at(140, 120), at(180, 110), at(140, 110), at(0, 5)]).toEqual([true, true, false, false]);
  expect(picture.pixels.some(Boolean)).toBe(false);
});
