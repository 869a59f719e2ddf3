import { expect, test } from "bun:test";
import fc from "fast-check";
import { callsOf } from "../../../test/support/lua";
import { Failure } from "../../base/failure";
import { luaCallText, luaLiteral, luaString, parseLuaCall } from "./lua";

const pieces = fc.constantFrom(...`"'\\\n\r;[]/()=,{}019`, "]]", "--", "rollinglog", "\\u0041", '");os.exit(1)--');
const text = fc
  .array(fc.oneof(pieces, fc.string({ unit: "binary", maxLength: 3 })))
  .map((parts) => parts.join("").replaceAll("\0", ""));

test("real Lua reads any quoted text back unchanged, and Hyprland's framing sees nothing in it", () => {
  const texts = fc.sample(text, { seed: 1, numRuns: 3000 });
  const literals = texts.map(luaString);
  expect(callsOf(literals.map((literal) => `hl.echo(${literal})`).join("\n"))).toEqual(
    texts.map((each) => ["hl.echo", each]),
  );
  for (const literal of literals) expect(literal).not.toMatch(/[;[\]/\n]|rollinglog/);
});

test("what Lua would misread is refused", () => {
  for (const value of ["a\0b", Number.NaN, [Number.POSITIVE_INFINITY]])
    expect(() => luaLiteral(value)).toThrow(Failure);
});

test("a call is read as real Lua reads it, and written out to mean the same", () => {
  for (const source of [
    "hl.dsp.exit()",
    `hl.dsp.focus{ workspace = 'name:it\\'s', on_current_monitor = true, }`,
    `hl.dsp.exec_cmd("echo \\"é\\"\\n\\\\", { size = { 800, -1.5 }, float = false })`,
    'hl.dsp.workspace.toggle_special "notes"',
  ]) {
    const call = parseLuaCall(source);
    const expected = [[`hl.dsp.${call.name}`, ...call.args]];
    expect(callsOf(source)).toEqual(expected);
    expect(callsOf(luaCallText(call))).toEqual(expected);
  }
});

test.each(
  [
    'hl.dsp.focus({workspace = os.execute("x")})',
    'hl.dsp.focus({workspace = "1" .. "2"})',
    "hl.dsp.no_op() hl.dsp.exit()",
    "hl.dsp.no_op()) os.exit(",
    "hl.dsp.focus({window = nil})",
    'hl.dsp.focus({["window"] = "x"})',
    "hl.dsp.focus([[x]])",
    'hl.dsp.focus("\\120")',
    'hl.dsp.focus("open',
    "hl.dsp.focus({",
    'hl.exec_cmd("x")',
    'hl.dsp["exec_cmd"]("x")',
    `hl.dsp.focus(${"{".repeat(100_000)}`,
  ].map((source) => [source.slice(0, 60), source]),
)("refuses %s", (_, source) => {
  expect(() => parseLuaCall(source)).toThrow("was not sent");
});

test("whatever text is accepted makes exactly the one call that was parsed", () => {
  const word = fc.constantFrom(..."(){},=", '"a"', "'b\\n'", "1", "-2.5", "true", "key", "os.exit", "..", '"', "--");
  const tails = fc.sample(fc.array(word, { maxLength: 5 }), { seed: 2, numRuns: 10_000 });
  const calls = tails.flatMap((words) => {
    try {
      return [parseLuaCall(`hl.dsp.focus({${words.join(" ")}})`)];
    } catch (error) {
      expect(error).toBeInstanceOf(Failure);
      return [];
    }
  });
  expect(new Set(calls.map((call) => luaCallText(call))).size).toBeGreaterThan(10);
  expect(callsOf(calls.map((call) => luaCallText(call)).join("\n")).map(([name]) => name)).toEqual(
    calls.map(() => "hl.dsp.focus"),
  );
});
