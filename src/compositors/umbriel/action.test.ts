import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { Failure } from "../../base/failure";
import { effectOf, parseAction, writeAction } from "./action";
import { knownActions, otherName } from "./catalogue";
import { joinWords, splitWords } from "./words";

const SEEDED = { seed: 20260822, numRuns: 3000 };

describe("both spellings", () => {
  test.each([
    ["overview-toggle", "overview-toggle", {}],
    ["spawn:foot -e 'a  b' $HOME", "spawn foot -e 'a  b' $HOME", { command: "foot -e 'a  b' $HOME" }],
    ["workspace-switch:2/DP-1", "workspace-switch 2 --output DP-1", { workspace: 2, output: "DP-1" }],
    ['workspace-switch:"2"', "workspace-switch --name 2", { workspace: "2" }],
    ["workspace-switch:My web", "workspace-switch 'My web'", { workspace: "My web" }],
    ["workspace-switch:--x", "workspace-switch --name --x", { workspace: "--x" }],
    ["window-close", "window-close", {}],
    ["window-close:7f", "window-close 7f", { window: "7f" }],
    ["dpms-off:vendor/panel", "dpms-off vendor/panel", { output: "vendor/panel" }],
    ["window-modify-width:-0.1", "window-modify-width -0.1", { delta: -0.1 }],
    ["window-move-to:top_left/0/-4", "window-move-to top_left 0 -4", { anchor: "top_left", x: 0, y: -4 }],
    ["window-move-by:20/-40/7f", "window-move-by 20 -40 --window 7f", { dx: 20, dy: -40, window: "7f" }],
    ["effect-window-cycle:/7f", "effect-window-cycle --window 7f", { window: "7f" }],
    ["effect-screen-set:a/v/p", "effect-screen-set a --output v/p", { effect: "a", output: "v/p" }],
    ["session-quit:skip-confirmation", "session-quit skip-confirmation", { skip_confirmation: true }],
    ["workspace-set-layout:toggle:a,b", "workspace-set-layout toggle a b", { layout: "toggle", cycle: ["a", "b"] }],
  ])("%s", (colon, words, args) => {
    const action = { name: words.split(" ")[0], args };
    expect([parseAction(colon), parseAction(words)]).toEqual([action, action]);
    expect([writeAction(action, "colon"), writeAction(action, "words")]).toEqual([colon, words]);
  });

  test("take flags anywhere, a plus sign and surrounding space", () => {
    expect(parseAction(" workspace-switch --output DP-1 web\n").args).toEqual({ workspace: "web", output: "DP-1" });
    expect(parseAction("window-modify-width:+0.25 ").args).toEqual({ delta: 0.25 });
  });
});

test.each([
  ["", "is not an action"],
  ["SPAWN:foot", "is not an action"],
  ["'spawn' foot", "is not an action"],
  ["spawn foot\0", "is not an action"],
  ["overview-toggle;spawn foot", "is not an action"],
  ["overview-toggle ; spawn foot", "takes none"],
  ["overview-toggle:x", "takes none"],
  ["spawn", "takes <command>"],
  ["window-close:", "nothing after its colon"],
  ["window-close ''", "takes [<window>]"],
  ["window-close a b", "takes [<window>]"],
  ["window-move-by:1/2/", "takes <dx> <dy> [--window <window>]"],
  ["window-move-by 1 0x2", "takes <dx> <dy>"],
  ["workspace-switch 2 --name 2", "takes <workspace>"],
  ["workspace-switch 2 --window a", "takes <workspace>"],
  ["workspace-switch 'web", "unclosed quote"],
  ["session-quit now", "Wrong arguments"],
  [`spawn ${"x".repeat(60_000)}`, "at most 60000 characters"],
])("bad text %# is refused", (text, message) => {
  expect(() => parseAction(text)).toThrow(message);
});

test("a name with a slash is never sent as a workspace and an output", () => {
  expect(() => writeAction(parseAction("workspace-switch a/b"), "colon")).toThrow('because it has a "/"');
});

test.each([
  ["spawn foot", "runs-program"],
  ["scratchpad-toggle music", "runs-program"],
  ["config-reload", "runs-program"],
  ["spawn-sh foot", "runs-program"],
  ["constructor", "runs-program"],
  ["window-close", "closes-window"],
  ["window-kill:7f", "kills-window"],
  ["session-quit", "quits-session"],
  ["output-toggle DP-1", "turns-off-output"],
  ["dpms-off", "turns-off-output"],
  ["workspace-switch 'spawn:foot'", "safe"],
])("%s counts as %s", (text, effect) => {
  expect(effectOf(parseAction(text))).toBe(effect);
});

test("a renamed action has the same arguments and effect under both names", () => {
  const renamed = [...knownActions().keys()].filter(otherName);
  expect(renamed).toHaveLength(20);
  for (const name of renamed) expect(knownActions().get(otherName(name))).toEqual(knownActions().get(name));
});

describe("any text", () => {
  const fragment = fc.oneof(
    fc.constantFrom(..." \t\n:/;&|'\"\\,$`#"),
    fc.constantFrom(" ", "spawn", "spawn:sh", " --output ", " --window ", " --name ", "--", "2", "-0.5", "toggle"),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const tail = fc.array(fragment, { maxLength: 7 }).map((parts) => parts.join(""));
  const name = fc.oneof(fc.constantFrom(...knownActions().keys()), fc.constantFrom("workspace-switch", "spawn", ""));
  const text = fc.tuple(name, fc.constantFrom("", ":", " "), tail).map((parts) => parts.join(""));

  function attempt(job) {
    try {
      return job();
    } catch (error) {
      expect(error).toBeInstanceOf(Failure);
      return undefined;
    }
  }

  test("that is judged safe reaches Umbriel under the judged name, with no command", () => {
    let safe = 0;
    fc.assert(
      fc.property(text, (input) => {
        const action = attempt(() => parseAction(input));
        if (!action || effectOf(action) !== "safe") return;
        safe++;
        expect(action.name).not.toMatch(/^spawn|^scratchpad-(toggle|window)|^config/);
        expect(Object.keys(action.args).join(" ")).not.toMatch(/\b(cmd|action|command)\b/);
        expect(attempt(() => writeAction(action, "colon").split(":")[0]) ?? action.name).toBe(action.name);
        expect(attempt(() => splitWords(writeAction(action, "words"))[0]) ?? action.name).toBe(action.name);
      }),
      SEEDED,
    );
    expect(safe).toBeGreaterThan(300);
  });

  test("that parses means the same once written in words", () => {
    fc.assert(
      fc.property(text, (input) => {
        const action = attempt(() => parseAction(input));
        const written = action && attempt(() => writeAction(action, "words"));
        if (written && action.name !== "spawn") expect(parseAction(written)).toEqual(action);
      }),
      SEEDED,
    );
  });

  test("stays one word when quoted", () => {
    fc.assert(
      fc.property(fc.array(tail), (words) => void expect(splitWords(joinWords(words))).toEqual(words)),
      SEEDED,
    );
  });
});
