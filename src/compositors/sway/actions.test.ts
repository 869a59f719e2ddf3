import { expect, test } from "bun:test";
import fc from "fast-check";
import { Failure } from "../../base/failure";
import { commandText, effectOf, parseCommand } from "./actions";

const effect = (text) => effectOf(parseCommand(text));

test.each([
  ["focus left", "safe"],
  ['[con_id="7"] Floating toggle', "safe"],
  ['workspace "a; exec b"', "safe"],
  ["output DP-1 scale 1.5", "safe"],
  ["output DP-1 power on", "safe"],
  ["EXEC foot", "runs-program"],
  ["exec_always --no-startup-id a; b", "runs-program"],
  ["reload", "runs-program"],
  ["output * bg $(foot) fill", "runs-program"],
  ["bar main status_command foot", "runs-program"],
  ["added_in_a_later_release", "runs-program"],
  ["[con_id=7]KILL", "closes-window"],
  ["Exit", "quits-session"],
  ["output * dpms off", "turns-off-output"],
  ["output DP-1 POWER nonsense", "turns-off-output"],
  ["output DP-1 'disable'", "turns-off-output"],
])("%s is %s", (text, expected) => {
  expect(effect(text)).toBe(expected);
});

test.each([
  "focus left; exit",
  "focus left, kill",
  "focus left\nexec foot",
  "[app_id=foot] kill",
  '"exec" foot',
  "for_window [all] kill",
  "mode x bindsym a exit",
  "seat - cursor press button1",
  "output DP-1 dpms on dpms off",
  'mark "open',
  "exec",
])("%j is refused", (text) => {
  expect(() => effect(text)).toThrow(Failure);
});

test("exec sheds the quotes around a whole command, and no others", () => {
  expect(parseCommand(`exec "a; b"`).words).toEqual(["a; b"]);
  expect(parseCommand(`exec "a" "b"`).words).toEqual([`"a" "b"`]);
});

test("any text is refused clearly, or is sent as one command with no separator outside quotes", () => {
  const piece = fc.constantFrom(..."\"';,\n\\$[] ", "exec ", "mark ", "kill", "[con_id=1]", "a");
  fc.assert(
    fc.property(fc.constantFrom("", "mark ", "exec "), fc.string({ unit: piece }), (start, rest) => {
      let sent = "";
      try {
        sent = commandText(parseCommand(start + rest));
      } catch (error) {
        return error instanceof Failure;
      }
      return !sent.includes("\n") && !/["';,\\]/.test(sent.replace(/"[^"]*"|'[^']*'/g, ""));
    }),
    { seed: 3, numRuns: 3000 },
  );
});
