import { expect, test } from "bun:test";
import { chooseFormat } from "../wayland/pixel-formats";
import { wordsOf } from "./picture";
import { uprightPicture } from "./upright";

const code = (name) => Buffer.from(name).readUInt32LE();
const covers = { x: 0, y: 0, width: 1, height: 2 };

// Orange above black, in memory order, with rows padded to 8 bytes.
test.each([
  ["XRGB8888", 1, [0x10, 0x80, 0xff, 0]],
  ["ABGR8888", code("AB24"), [0xff, 0x80, 0x10, 0xff]],
  ["RGBX8888", code("RX24"), [0, 0x10, 0x80, 0xff]],
  ["BGR888", code("BG24"), [0xff, 0x80, 0x10]],
  ["XRGB2101010", code("XR30"), new Uint8Array(Uint32Array.of((0x3ff << 20) | (0x200 << 10) | 0x40).buffer)],
  ["XBGR2101010", code("XB30"), new Uint8Array(Uint32Array.of((0x40 << 20) | (0x200 << 10) | 0x3ff).buffer)],
])("%s keeps its colours, with padded rows and upside down", (_name, offered, pixel) => {
  const bytes = new Uint8Array(16);
  bytes.set(pixel);
  bytes.fill(0x77, pixel.length, 8);
  const frame = { bytes, width: 1, height: 2, stride: 8, format: chooseFormat([offered]).format, transform: "normal" };
  const colours = (bottomUp) =>
    [...wordsOf(uprightPicture({ ...frame, bottomUp }, covers))].map((word) => word & 0xffffff);
  expect(colours(false)).toEqual([0xff8010, 0]);
  expect(colours(true)).toEqual([0, 0xff8010]);
});

test("an unknown format is an error that names it", () => {
  expect(() => chooseFormat([code("XB4H")])).toThrow('"XB4H"');
  expect(chooseFormat([code("XB4H"), code("XR30"), 0]).code).toBe(0);
});
