import { expect, test } from "bun:test";
import fc from "fast-check";
import { runsUs, withoutEntry } from "./entries";
import { parseJsonc } from "./jsonc";

const OURS = '"umbriel": {"command": "umbriel-mcp"}';
const withoutOurs = (text) => withoutEntry(text, { file: "mcp.json", path: ["s", "umbriel"] });

test.each([
  [{ command: "umbriel-mcp" }, true],
  [{ command: "/usr/local/bin/umbriel-mcp", args: ["--profile", "full"] }, true],
  [{ command: ["umbriel-mcp", "--profile", "full"] }, true],
  [{ command: "env", args: ["A=1", "umbriel-mcp"] }, true],
  [{ command: "npx", args: ["-y", "umbriel-mcp@0.5.0"] }, true],
  [{ command: "npx", args: ["-y", "@someone/umbriel-mcp"] }, false],
  [{ command: "umbriel-mcp-fork" }, false],
  [{ command: "node", args: ["/src/umbriel-mcp"] }, false],
  [{ command: "other", description: "like umbriel-mcp" }, false],
  [{ url: "https://example.com/umbriel-mcp" }, false],
  [null, false],
])("%j is ours: %p", (entry, expected) => {
  expect(runsUs(entry)).toBe(expected);
});

test.each([
  [`{"s": {"a": 1, // about a\n  ${OURS} // about us\n}}`, `{"s": {"a": 1 // about a\n   // about us\n}}`],
  [`{"s": {${OURS} /* , */ , "a": 1}}`, `{"s": { /* , */  "a": 1}}`],
  [`{"s": {\n  "a": 1\n  ,\n  ${OURS}\n}}`, `{"s": {\n  "a": 1\n}}`],
  [`{"s": {"a": 1,\n  ${OURS},\n}}`, `{"s": {"a": 1,\n}}`],
  [`{"s": {${OURS},${OURS}}}`, `{"s": {}}`],
  [`{"s": {"umbriel": {"command": "x"},${OURS}}}`, `{"s": {"umbriel": {"command": "x"}}}`],
  [`{"t": {${OURS}}, "s": {}}`, `{"t": {${OURS}}, "s": {}}`],
])("%j becomes %j", (before, after) => {
  expect(withoutOurs(before)).toBe(after);
});

test("whatever the layout, every other server and comment survives", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", "/* note, */", "// note }\n");
  const member = fc.tuple(gap, gap, fc.jsonValue({ maxDepth: 1 }));
  const layout = fc.tuple(fc.array(member, { minLength: 1, maxLength: 4 }), fc.nat(), fc.constantFrom("", ","));
  fc.assert(
    fc.property(layout, ([members, pick, lastComma]) => {
      const source = members.map(([before, after, value], at) => {
        return before + (at === pick % members.length ? OURS : `"k${at}":${JSON.stringify(value)}`) + after;
      });
      const text = `{"s":{${source.join(",")}${lastComma}}}`;
      const rest = withoutOurs(text);
      const { umbriel: _, ...others } = parseJsonc(text, "before").s;
      expect(parseJsonc(rest, "after")).toEqual({ s: others });
      expect(rest.replace(/[\s,]/g, "")).toBe(text.replace(OURS, "").replace(/[\s,]/g, ""));
    }),
    { seed: 1, numRuns: 500 },
  );
});
