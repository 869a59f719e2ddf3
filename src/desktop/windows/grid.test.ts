import { expect, test } from "bun:test";
import fc from "fast-check";
import { intersection } from "../../base/geometry";
import { cellBox, fillsCell, gridShape } from "./grid";

const WIDE = { width: 1920, height: 1080 };

test("the shape follows the count, the screen and what is forced", () => {
  const shape = (count, area = WIDE, forced = {}) => Object.values(gridShape(count, area, forced)).join("x");
  expect([1, 2, 3, 4, 6, 9, 12].map((count) => shape(count)).join(" ")).toBe("1x1 2x1 3x1 2x2 3x2 3x3 4x3");
  expect(shape(3, { width: 1080, height: 1920 })).toBe("1x3");
  expect(shape(5, WIDE, { rows: 2 })).toBe("3x2");
  expect(shape(5, WIDE, { columns: 2 })).toBe("2x3");
});

test("cells cover the area without overlap, and none passes for another", () => {
  const side = fc.integer({ min: 700, max: 4000 });
  const origin = fc.integer({ min: -4000, max: 4000 });
  const track = fc.integer({ min: 1, max: 6 });
  const areas = fc.record({ x: origin, y: origin, width: side, height: side });
  fc.assert(
    fc.property(areas, fc.constantFrom("grid", "master"), track, track, (area, layout, columns, rows) => {
      const cells = Array(layout === "grid" ? columns * rows : rows).fill(undefined);
      const boxes = cells.map((_, index) => cellBox({ layout, columns, rows, cells }, area, index));
      expect(boxes.reduce((sum, box) => sum + box.width * box.height, 0)).toBe(area.width * area.height);
      for (const box of boxes) {
        expect(boxes.filter((other) => intersection(box, other) || fillsCell(other, box))).toEqual([box]);
      }
    }),
    { seed: 4 },
  );
});
