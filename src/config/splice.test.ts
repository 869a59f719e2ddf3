import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { edited } from "./splice";
import { sectionsOf } from "./syntax";
import { isTable, keyText, parseKey, parseToml, valueText } from "./toml";

const edit = (text, path, value) => edited({ text, data: parseToml(text, "test") }, path, value).text;

describe("an edit touches only its own bytes", () => {
  test.each([
    ["a value", "[a]\nb   =  8   # 0-500\nc = 1\n", ["a", "b"], 12, "[a]\nb   =  12   # 0-500\nc = 1\n"],
    ["a float", "a = 0.5\n", ["a"], 1, "a = 1.0\n"],
    ["a literal string", "a = 'x'\n", ["a"], "^y\\.z", "a = '^y\\.z'\n"],
    ["a quote in a literal string", "a = 'x'\n", ["a"], "it's", 'a = "it\'s"\n'],
    ["text that looks like TOML", "a = 1\n", ["a"], '"\n[b]\nc = "', 'a = "\\"\\n[b]\\nc = \\""\n'],
    [
      "past a lookalike",
      's = """\n[a]\nb = 1\n"""\n[a]\nb = 1\n',
      ["a", "b"],
      2,
      's = """\n[a]\nb = 1\n"""\n[a]\nb = 2\n',
    ],
    ["a mark and CRLF", "\uFEFF[a]\r\n\tb = 1\r\n", ["a", "c"], 2, "\uFEFF[a]\r\n\tb = 1\r\n\tc = 2\r\n"],
    ["the line with the mark", "\uFEFFa = 1\nb = 2\n", ["a"], undefined, "\uFEFFb = 2\n"],
    ["no final line break", "[a]\nb = 1", ["a", "c"], 2, "[a]\nb = 1\nc = 2"],
    ["an empty file", "", ["a", "b"], 1, "[a]\nb = 1\n"],
    ["a new table", "[a]\nb = 1\n# c = 2\n", ["d", "e f", "g"], 1, '[a]\nb = 1\n# c = 2\n\n[d."e f"]\ng = 1\n'],
    ["dotted siblings", "a.b = 1\nc = 2\n", ["a", "d"], 3, "a.b = 1\na.d = 3\nc = 2\n"],
    ["an inline table", "a = {b=1} # c\n", ["a", "d"], true, "a = {b=1, d = true} # c\n"],
    ["an inline table's first key", "a = { b = 1, c = 2 }\n", ["a", "b"], undefined, "a = { c = 2 }\n"],
    ["an inline table's last key", "a = { b = 1, c = 2 }\n", ["a", "c"], undefined, "a = { b = 1 }\n"],
    [
      "a longer array",
      "a = [\n  1, # one\n  2 # two\n]\n",
      ["a"],
      [1, 2, 3],
      "a = [\n  1, # one\n  2, # two\n  3\n]\n",
    ],
    ["a shorter array", "a = [\n  # first\n  1,\n  2, # two\n]\n", ["a"], [2], "a = [\n  # first\n  2, # two\n]\n"],
    ["an array of comments", "a = [\n  # 1,\n]\n", ["a"], [2], "a = [\n  2,\n  # 1,\n]\n"],
    ["an empty array", "a = []\n", ["a"], [1, 2], "a = [1, 2]\n"],
    ["a new rule", "[[r]]\na = 1\n", ["r", 1], { m: { b: 2 } }, "[[r]]\na = 1\n\n[[r]]\nm.b = 2\n"],
    ["a twin rule", "[[r]] # 1\n\n[[r]] # 2\n\n[[r]] # 3\n", ["r", 1], undefined, "[[r]] # 1\n\n# 2\n\n[[r]] # 3\n"],
    ["a removed line", "[a]\n  b = '#' # why\nc = 1\n", ["a", "b"], undefined, "[a]\n  # why\nc = 1\n"],
    ["a removed array", "a = [ # 0\n  1, # 1\n  # 2,\n] # 3\n", ["a"], undefined, "# 0\n# 1\n# 2,\n# 3\n"],
    ["a shifted array", "a = [\n  1, # 1\n  2, # 2\n]\n", ["a"], [2, 3], "# 1\na = [\n  2, # 2\n  3,\n]\n"],
    ["one item", "a = [\n  1.5, # 1\n  2.5, # 2\n]\n", ["a"], [1, 2.5], "a = [\n  1.0, # 1\n  2.5, # 2\n]\n"],
    ["a scattered rule", "[[r]]\na = 1\n[s]\n[r.m]\nb = 1\n[[r]]\n", ["r", 0], undefined, "[s]\n[[r]]\n"],
    ["a replaced rule", "[[r]]\na = 1 # a\nb = 2\n", ["r", 0], { a: 3, c: 4 }, "[[r]]\na = 3 # a\nc = 4\n"],
    ["a key named __proto__", "[a]\n", ["a", "__proto__"], 1, "[a]\n__proto__ = 1\n"],
  ])("%s", (_, text, path, value, expected) => {
    expect(edit(text, path, value)).toBe(expected);
  });
});

const key = fc.constantFrom("a", "b", "c", "x.y", "Mod+T", "é");
const scalar = fc.oneof(
  fc.integer(),
  fc.boolean(),
  fc.constantFrom(0.5, 1e300),
  fc.string({ unit: "binary", maxLength: 4 }),
  fc.constantFrom("a, b # c", "x\n[a]\nb = 1\n", "]}"),
);
const plain = fc.oneof(scalar, fc.array(scalar, { maxLength: 4 }));
const tableOf = (value) => fc.dictionary(key, value, { maxKeys: 4, noNullPrototype: true });
const inner = tableOf(fc.oneof(plain, tableOf(fc.oneof(plain, tableOf(plain)))));
const rules = fc.array(inner, { minLength: 1, maxLength: 3 });
const documents = tableOf(fc.oneof(plain, inner, rules, tableOf(rules)));

/** Writes `data` in a random mix of TOML's spellings. Every comment is numbered. */
function written(data, dice) {
  const pick = (...options) => options[dice.next().value % options.length];
  let comments = 0;
  const lineEnd = () => pick("\n", "\n", ` # side ${comments++}\n`, `\n# own ${comments++}, [x]\n`, "\n\n");
  const name = (keys) => keys.map((each) => pick(keyText([each]), `'${each}'`)).join(pick(".", " . "));
  const pair = (keys, value) => name(keys) + pick(" = ", "=", "\t= ") + inline(value);
  const pairs = (keys, value) =>
    isTable(value) && Object.keys(value).length > 0 && pick(true, false)
      ? Object.entries(value).flatMap(([each, child]) => pairs([...keys, each], child))
      : [pair(keys, value)];
  function inline(value) {
    if (isTable(value)) {
      const inside = Object.entries(value).flatMap(([each, child]) => pairs([each], child));
      return `{${pick("", " ")}${inside.join(pick(", ", ","))}${pick("", " ")}}`;
    }
    if (!Array.isArray(value)) return String(value).startsWith("x\n") ? `'''${value}'''` : valueText(value);
    const gap = () => pick("", " ", `${lineEnd()}  `);
    const items = value.map((item) => gap() + inline(item) + pick("", "", " ", "\n"));
    return `[${items.join(",")}${items.length > 0 ? pick("", ",") : ""}${gap()}]`;
  }
  function body(keys, table) {
    let [lines, sections] = ["", ""];
    for (const [each, value] of Object.entries(table)) {
      const path = [...keys, each];
      if (isTable(value) && pick(true, true, false)) {
        const rest = body(path, value);
        sections += (rest.startsWith("[") && pick(true, false) ? "" : `[${name(path)}]${lineEnd()}`) + rest;
      } else if (Array.isArray(value) && isTable(value[0]) && pick(true, true, false)) {
        for (const rule of value) sections += `[[${name(path)}]]${lineEnd()}${body(path, rule)}`;
      } else for (const line of pairs([each], value)) lines += pick("", "  ") + line + lineEnd();
    }
    return lines + sections;
  }
  const text = body([], data);
  return pick("", "\uFEFF") + pick(text, text.trimEnd(), text.replaceAll("\n", "\r\n"));
}

function pathsIn(value, path = []) {
  if (isTable(value)) {
    const children = Object.entries(value).flatMap(([each, child]) => [
      [...path, each],
      ...pathsIn(child, [...path, each]),
    ]);
    return [...children, [...path, "new"], [...path, "new", "deeper"]];
  }
  if (!Array.isArray(value) || !isTable(value[0])) return [];
  return [...value.flatMap((rule, at) => [[...path, at], ...pathsIn(rule, [...path, at])]), [...path, value.length]];
}

function assigned(data, path, value) {
  const copy = structuredClone(data);
  let parent = copy;
  for (const step of path.slice(0, -1)) parent = parent[step] ??= {};
  if (value !== undefined) parent[path.at(-1)] = value;
  else if (Array.isArray(parent)) parent.splice(path.at(-1), 1);
  else delete parent[path.at(-1)];
  return copy;
}

function withoutEmptyTables(value) {
  if (Array.isArray(value)) return value.map(withoutEmptyTables);
  if (!isTable(value)) return value;
  const entries = Object.entries(value).map(([each, child]) => [each, withoutEmptyTables(child)]);
  return Object.fromEntries(entries.filter(([, child]) => !isTable(child) || Object.keys(child).length > 0));
}

// TOML 1.0, as Umbriel reads it, through a parser other than the one that `edited` checks itself with.
const read = (text) => getStaticTOMLValue(parseTOML(text.replace(/^\uFEFF/, ""), { tomlVersion: "1.0" }));

const commentsOf = (text) => text.match(/# (own|side) \d+/g) ?? [];

test("statements are found where a full parser finds them", () => {
  function check(text) {
    const statements = parseTOML(text.replace(/^\uFEFF/, " ")).body[0].body;
    const pairs = statements.flatMap((node) => (node.type === "TOMLTable" ? node.body : [node]));
    const sections = sectionsOf(text);
    const found = sections
      .flatMap((section) => section.pairs)
      .map(({ start, value }) => [start, value.start, value.end]);
    expect(found).toEqual(pairs.map(({ range, value }) => [range[0], ...value.range]));
    expect(sections.slice(1).map(({ path }) => path)).toEqual(
      statements.flatMap(({ resolvedKey }) => (resolvedKey ? [resolvedKey] : [])),
    );
  }
  check(
    `a = """""x\\"""\\\n[b]"""""\nb = '''''#'''''\n"" = ""\n'=]' = 'c:\\' # "\nd = 1979-05-27 07:32:00Z\n[[ e . "]" ]]\n`,
  );
  check(`a = "${"x\\n".repeat(50_000)}"\nb = """${'"x\n'.repeat(50_000)}"""\nc = 1\n`);
  fc.assert(
    fc.property(documents, fc.infiniteStream(fc.nat(59)), (data, dice) => check(written(data, dice))),
    { seed: 5, numRuns: 300 },
  );
});

test("any edit of any document parses to the old document plus that change", () => {
  const cases = [
    documents,
    fc.infiniteStream(fc.nat(59)),
    fc.nat(),
    fc.option(plain, { nil: undefined }),
    inner,
    fc.nat(2),
  ];
  fc.assert(
    fc.property(...cases, (data, dice, where, simple, table, kind) => {
      const text = written(data, dice);
      const before = read(text);
      const paths = pathsIn(before);
      const path = paths[where % paths.length];
      const old = path.reduce((parent, step) => parent?.[step], before);
      const isRule = typeof path.at(-1) === "number";
      const onlyRule = isRule && path.slice(0, -1).reduce((parent, step) => parent[step], before).length === 1;
      const value = isRule ? (kind === 0 && !onlyRule ? undefined : table) : kind === 0 ? table : simple;

      const result = edit(text, path, value);

      expect(withoutEmptyTables(read(result))).toEqual(withoutEmptyTables(assigned(before, path, value)));
      expect(result.startsWith("\uFEFF")).toBe(text.startsWith("\uFEFF"));
      if (text.includes("\r\n")) expect(result).not.toMatch(/(?<!\r)\n/);
      expect(commentsOf(result).sort()).toEqual(commentsOf(text).sort());
      if (typeof old === "object") return;
      expect(commentsOf(result)).toEqual(commentsOf(text));
      if (old === undefined) expect(isSubsequence(text.replace(/\s/g, ""), result)).toBe(true);
    }),
    { seed: 5, numRuns: 1500 },
  );
});

function isSubsequence(part, whole) {
  let at = 0;
  return part.split("").every((character) => {
    at = whole.indexOf(character, at) + 1;
    return at > 0;
  });
}

test("keys survive being written and read, and nonsense is refused", () => {
  expect(parseKey("output.Acme X1.scale")).toEqual(["output", "Acme X1", "scale"]);
  expect(parseKey("output . 'a.b' .scale")).toEqual(["output", "a.b", "scale"]);
  for (const text of ["", ".a", "a.", "a..b", 'a."b', '"a"b']) expect(() => parseKey(text)).toThrow("not a dotted key");
  fc.assert(
    fc.property(fc.array(fc.string({ unit: "binary" }), { minLength: 1 }), (keys) => {
      expect(parseKey(keyText(keys))).toEqual(keys);
    }),
    { seed: 5 },
  );
});
