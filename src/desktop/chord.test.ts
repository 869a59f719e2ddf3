import { expect, test } from "bun:test";
import fc from "fast-check";
import { Failure } from "../base/failure";
import { parseChord } from "./chord";

test.each([
  ["+", 13, ["shift"]],
  [" ctrl + + ", 13, ["ctrl", "shift"]],
  ["a+ctrl", 30, ["ctrl"]],
  [" ", 57, []],
  ["Win", 125, []],
  ["ctrl+shift", 42, ["ctrl"]],
  ["PageUp", 104, []],
  ["shift+TAB", 15, ["shift"]],
  ["XF86AudioMute", 113, []],
])("%j", (text, code, modifiers) => {
  expect(parseChord(text)).toEqual({ code, modifiers });
});

test.each(["", "ctrl+", "a+b", "ctrl+nosuchkey", "++", "\n", "\0", "a]; key <K9> { [b"])("%j is refused", (text) => {
  expect(() => parseChord(text)).toThrow(Failure);
});

test("any text is a chord that X11 and a keymap can hold, or a clear refusal", () => {
  const part = fc.oneof(
    fc.constantFrom("ctrl", "Shift", "+", "U+1F642", "U1F642", "0x1ffffff", "F5"),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  const property = fc.property(fc.array(part, { maxLength: 4 }), (parts) => {
    let chord;
    try {
      chord = parseChord(parts.join("+"));
    } catch (error) {
      expect(error).toBeInstanceOf(Failure);
      return;
    }
    expect(chord.code + 8).toBeLessThanOrEqual(255);
    expect(chord.spare ?? "none").toMatch(/^\w+$/);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
