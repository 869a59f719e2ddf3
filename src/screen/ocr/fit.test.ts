import { expect, test } from "bun:test";
import { fitToInk } from "./fit";

/** Each character of `columns` is two columns of a line 16 high: # has ink. */
function spans(columns, ...reported) {
  const row = [...columns].flatMap((column) => Array(2).fill(column === "#" ? 255 : 0));
  const ink = { values: Uint8Array.from(Array(16).fill(row).flat()), width: row.length, height: 16, isPlain: true };
  const words = reported.map(([text, left, right]) => ({ text, left, right, confidence: 90 }));
  return fitToInk(words, ink).map(({ left, right }) => [left, right].join("-"));
}

test("a box that starts a letter late or runs to the end of the line is corrected", () => {
  expect(spans("### ### ###   ### ###", ["one", 0, 42], ["to", 36, 42])).toEqual(["0-22", "28-42"]);
});

test("icons that were not read are left out of the words beside them", () => {
  const columns = "#####     ### ###   ### ### ###     #####";
  expect(spans(columns, ["of", 20, 32], ["all", 40, 60])).toEqual(["20-34", "40-62"]);
});
