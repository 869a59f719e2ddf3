import { expect, test } from "bun:test";
import { coverOf } from "./scene";

const screen = { x: 0, y: 0, width: 1000, height: 800 };
const window = { id: "1", output: "A", visible: true, box: screen };
const spot = { x: 10, y: 10, width: 1, height: 1 };
const layer = (box, more = {}) => ({ namespace: "shell", layer: "top", output: "A", mapped: true, box, ...more });
const cover = (layers, overview = false) =>
  coverOf({ windows: [window], outputs: [{ name: "A", box: screen, usable: screen }], layers, overview }, window, spot);

test("a panel, a launcher and the overview cover a window; a shell's clear sheet and the wallpaper do not", () => {
  expect(cover([layer({ ...screen, height: 30 })])).toBe('the top layer "shell"');
  expect(cover([layer(screen, { hasKeyboard: true })])).toBe('the top layer "shell"');
  expect(cover([], true)).toContain("the overview");
  expect(cover([layer(screen)])).toBeUndefined();
  expect(cover([layer({ ...screen, height: 30 }, { layer: "background" })])).toBeUndefined();
});
