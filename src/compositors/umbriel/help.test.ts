import { expect, test } from "bun:test";
import fc from "fast-check";
import { parseActionHelp } from "./help";

const OPENING = "Usage: umbriel msg <action> [args...]\n\nSome prose.\n  More prose.\n\nAvailable actions:\n";

test("an early build's list has no groups or descriptions", () => {
  expect(parseActionHelp(`${OPENING}  overview-open\n  spawn:<cmd>\n`)).toEqual([
    { group: "Actions", usage: "overview-open", description: "" },
    { group: "Actions", usage: "spawn:<cmd>", description: "" },
  ]);
});

test("a colon build's list has groups", () => {
  const help = `${OPENING}\nApps\n  spawn:<cmd>  Start it\n\nMove & size\n  window-center         Centre it\n`;
  expect(parseActionHelp(help)).toEqual([
    { group: "Apps", usage: "spawn:<cmd>", description: "Start it" },
    { group: "Move & size", usage: "window-center", description: "Centre it" },
  ]);
});

test("a typed build's usages hold spaces, and its closing sentence is no action", () => {
  const help = `${OPENING}\nWorkspaces\n  workspace-switch <workspace> [--output <output>]  Go there\n\nSee the manual.\n`;
  expect(parseActionHelp(help)).toEqual([
    { group: "Workspaces", usage: "workspace-switch <workspace> [--output <output>]", description: "Go there" },
  ]);
});

test("other output is an error, not an empty list", () => {
  expect(() => parseActionHelp("umbriel 0.1.0\n")).toThrow("no list of actions");
});

test("any list gives one action for each indented line", () => {
  const line = fc.string({ unit: fc.constantFrom(..." \ta:<é\r") });
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const rows = lines.filter((row) => /^ \s*\S/.test(row));
      expect(parseActionHelp(OPENING + lines.join("\n"))).toHaveLength(rows.length);
    }),
    { seed: 1 },
  );
});
