import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync } from "node:fs";
import { configHome } from "../support/config";

const CONFIG = `# Mine
[layout]
gap = 8   # pixels

[keybinds]
"Mod+Shift+Q" = "window-close" # bye
"Mod+O" = { action = "overview-toggle", repeat = false }

[[window_rule]]
match.app_id = "^a$" # first
default_floating = true

[[window_rule]]
match.app_id = "^b$"
`;

for (const build of ["typed", "early", "real"]) {
  const spelled = (action) => (build === "typed" ? action : action.replace(" ", ":"));

  describe.skipIf(build === "real" && !process.env.UMBRIEL_BIN)(`with the ${build} umbriel`, () => {
    test("options are set and reset, and nothing else changes", async () => {
      await using home = configHome(CONFIG, build);
      const server = await home.serve();
      const result = await server.ok("set_option", { key: "layout.gap", value: "12" });
      expect(result).toStartWith("confirmed: ");
      expect(result).toContain("-gap = 8   # pixels\n+gap = 12   # pixels");
      expect(home.read()).toBe(CONFIG.replace("8", "12"));
      expect(await server.ok("set_option", { key: "layout.gap", value: 12 })).toStartWith("unchanged: ");
      await server.ok("set_option", { key: "output.DP-1.transform", value: 90 });
      await server.ok("set_option", { key: "output.dp-1.position", value: "[0, -10]" });
      await server.ok("reset_option", { key: "layout.gap" });
      expect(home.read()).toBe(
        `${CONFIG.replace("gap = 8   ", "")}\n[output.DP-1]\ntransform = "90"\nposition = [0, -10]\n`,
      );
      expect(await server.fails("reset_option", { key: "layout.gap" })).toContain("is not set");
      expect(home.list()).toEqual(["config.toml"]);
    });

    test("wrong keys and values are refused before anyone is asked", async () => {
      await using home = configHome(CONFIG, build);
      const server = await home.serve();
      for (const [key, value, reason] of [
        ["layout.gaps", 1, "layout.gaps"],
        ["layout.gap", 501, /from 0 to 500|out of range/],
        ["layout.gap", "wide", /takes int|expected/],
        ["layout", { gap: 1 }, "whole section"],
        ["general", { autostart: ["x"] }, "whole section"],
        ["window_rule.opacity", 1, "list of rules"],
        ["keybinds.Mod+A", "window-close", "set_keybind"],
        ["layout..gap", 1, "not a dotted key"],
        ["general.autostart", [null], "cannot hold null"],
        ["general.autostart", Array(2000).fill("x"), "can hold 1000 items"],
      ]) {
        const text = await server.fails("set_option", { key, value });
        expect(text).toMatch(reason);
        expect(text).toContain("Nothing was written");
      }
      expect(await server.fails("add_rule", { list: "window_rule", rule: { "match.app_id": "(" } })).toContain("regex");
      expect(await server.fails("add_rule", { list: "window_rules", rule: { a: 1 } })).toContain("There are: ");
      expect(await server.fails("set_keybind", { chord: "Mod+A", action: "dance" })).toMatch(/unknown action.*spawn/s);
      expect(await server.fails("remove_rule", { list: "window_rule", position: 3 })).toContain("has 2 entries");
      expect([server.dialogs, home.read(), home.list()]).toEqual([[], CONFIG, ["config.toml"]]);
    });

    test("old warnings do not block, unless they are about the key being set", async () => {
      const old = '[include]\nfiles = ["gone.toml"]\n[layout]\ngaps = 1\n[[window_rule]]\n[[window_rule]]\nodd = 1\n';
      await using home = configHome(old, build);
      const server = await home.serve();
      await server.ok("set_option", { key: "layout.gap", value: 2 });
      await server.ok("remove_rule", { list: "window_rule", position: 1 });
      await server.fails("set_option", { key: "layout.gaps", value: 2 });
      await server.fails("add_rule", { list: "window_rule", rule: { odd: 1 } });
      await server.ok("reset_option", { key: "layout.gaps" });
      expect(home.read()).toBe('[include]\nfiles = ["gone.toml"]\n[layout]\ngap = 2\n[[window_rule]]\nodd = 1\n');
    });

    test("a key in a section that the build ignores is not reported as set", async () => {
      await using home = configHome("[animations]\nspeed = 1\n", build);
      expect(await (await home.serve()).fails("set_option", { key: "animations.speed", value: 2 })).toContain(
        "animations",
      );
    });

    test("an old error blocks every edit but its repair", async () => {
      await using home = configHome("[[input.device]]\n", build);
      const server = await home.serve();
      expect(await server.fails("set_option", { key: "layout.gap", value: 2 })).toContain("fix this first");
      await server.ok("replace_rule", { list: "input.device", position: 1, rule: { name: "Mouse" } });
      expect(home.read()).toBe('[[input.device]]\nname = "Mouse"\n');
    });

    test("keybinds match in any spelling, keep their fields and take the build's dialect", async () => {
      await using home = configHome(CONFIG, build);
      const server = await home.serve();
      await server.ok("set_keybind", { chord: "shift+mod+q", action: "workspace-switch:2", repeat: false });
      await server.ok("set_keybind", { chord: "Mod+o", action: 'spawn sh -c "a  b"' });
      await server.ok("set_keybind", { chord: "Mod+W", action: "window-set-width 0.5" });
      expect(home.read()).toContain(
        `"Mod+Shift+Q" = { action = "${spelled("workspace-switch 2")}", repeat = false } # bye\n` +
          `"Mod+O" = { action = "${spelled("spawn sh")} -c \\"a  b\\"", repeat = false }\n` +
          `"Mod+W" = "${build === "typed" ? "window-set-primary-extent 0.5" : "window-set-width:0.5"}"\n\n`,
      );
      await server.ok("remove_keybind", { chord: "MOD+O" });
      expect(home.read()).not.toContain("Mod+O");
      expect(await server.fails("remove_keybind", { chord: "Mod+O" })).toContain("is not bound");
      expect(await server.ok("set_keybind", { chord: "Win+W", action: "window-close" })).toContain("is the same keys");
      expect(await server.ok("set_keybind", { chord: "e", action: "window-close" })).toContain("no longer be typed");
    });

    test("rules are added, replaced and removed by position", async () => {
      await using home = configHome(CONFIG, build);
      const server = await home.serve();
      await server.ok("add_rule", { list: "window_rule", rule: { "match.app_id": "^c\\.d$", opacity: 0.9 } });
      expect(home.read()).toBe(`${CONFIG}\n[[window_rule]]\nmatch.app_id = "^c\\\\.d$"\nopacity = 0.9\n`);
      await server.ok("remove_rule", { list: "window_rule", position: 3 });
      expect(home.read()).toBe(CONFIG);
      await server.ok("replace_rule", { list: "window_rule", position: 1, rule: { match: { app_id: "^z$" } } });
      expect(home.read()).toBe(CONFIG.replace("^a$", "^z$").replace("default_floating = true\n", ""));
    });

    test("an edit goes to the definition that wins, and is validated there", async () => {
      const files = {
        "config.toml": '[include]\nfiles = ["a.toml", "~/.config/umbriel/parts/b.toml"]\n',
        "a.toml": 'layout.gap = 1\n[keybinds]\n"Mod+Q" = "window-close"\n',
        "parts/b.toml": 'include.files = ["c.toml"]\n',
        "parts/c.toml": 'include.files = ["../config.toml"]\n[layout]\ngap = 2\n[[window_rule]]\nopacity = 0.5\n',
      };
      await using home = configHome(files, build);
      const server = await home.serve();
      await server.ok("set_option", { key: "layout.gap", value: 3 });
      expect(home.read("parts/c.toml")).toBe(files["parts/c.toml"].replace("2", "3"));
      const refusal = await server.fails("add_rule", { list: "window_rule", rule: { "match.app_id": "(" } });
      expect(refusal).toContain("regex");
      expect(refusal).not.toContain("umbriel-mcp-");
      await server.ok("set_keybind", { chord: "mod+q", action: "overview-toggle" });
      expect(home.read("a.toml")).toBe(files["a.toml"].replace("window-close", "overview-toggle"));
      expect(await server.ok("reset_option", { key: "layout.gap" })).toContain(`its value from ${home.path("a.toml")}`);
      expect([home.read(), home.list("parts")]).toEqual([files["config.toml"], ["b.toml", "c.toml"]]);
    });

    test("rule positions and optional includes follow the build's way of merging", async () => {
      const files = {
        "config.toml":
          'include = { files = ["a.toml"], optional.files = ["b.toml"] }\n[[window_rule]]\nopacity = 0.3\n',
        "a.toml": "layout.gap = 1\n[[window_rule]]\nopacity = 0.4\n",
        "b.toml": "layout.gap = 2\n",
      };
      await using home = configHome(files, build);
      const server = await home.serve();
      const shown = await server.ok("read_config", { section: "window_rule" });
      expect(shown).toContain(`# position 1\n[[window_rule]]\nopacity = ${build === "typed" ? 0.4 : 0.3}`);
      expect(shown.includes("overridden by a later file")).toBe(build !== "typed");
      await server.ok("set_option", { key: "layout.gap", value: 9 });
      expect(home.read(build === "typed" ? "b.toml" : "a.toml")).toStartWith("layout.gap = 9\n");
      const removal = await server.ok("remove_rule", { list: "window_rule", position: 1 });
      expect(home.read(build === "typed" ? "a.toml" : "config.toml")).not.toContain("window_rule");
      expect(removal.includes("overridden so far, then apply")).toBe(build !== "typed");
    });

    test("a first user config is a copy of the system's, made only on approval", async () => {
      await using home = configHome({}, build);
      const system = `[include]\nfiles = ["keys.toml"]\n${CONFIG}`;
      const keys = `${home.home}/xdg/umbriel/keys.toml`;
      home.write(`${home.home}/xdg/umbriel/config.toml`, system);
      home.write(keys, 'layout.mode = "dwindle"\n');
      const edit = { key: "layout.mode", value: "scrolling" };
      await (await home.serve({ elicit: null })).ok("set_option", edit);
      expect(existsSync(home.path("."))).toBe(false);
      expect(await (await home.serve()).ok("set_option", edit)).toStartWith("confirmed: ");
      expect(home.read()).toBe(system.replace("keys.toml", keys).replace("pixels\n", 'pixels\nmode = "scrolling"\n'));
      expect(home.read(keys)).toBe('layout.mode = "dwindle"\n');
    });
  });
}

test("the schema suggests keys, spells choices and checks nested values", async () => {
  await using home = configHome("");
  const server = await home.serve();
  for (const [key, nearest] of [
    ["layout.gaps", "layout.gap"],
    ["appearance.gap", "layout.gap"],
    ["output.DP-1.scael", "output.<name>.scale"],
  ]) {
    expect(await server.fails("set_option", { key, value: 1 })).toContain(`Nearest: ${nearest},`);
  }
  expect(await server.fails("set_option", { key: "layout.mode", value: "tiles" })).toContain('"dwindle", "master"');
  expect(await server.fails("add_rule", { list: "window_rule", rule: { match: { appid: "a" } } })).toContain(
    "Nearest: window_rule[].match.app_id",
  );
  expect(await server.fails("add_rule", { list: "window_rule", rule: { default_workspace: 99 } })).toContain("1 to 64");
  await server.ok("set_option", { key: "general.mod_key", value: "alt" });
  await server.ok("set_option", { key: "input.touchpad.scroll_factor", value: { vertical: "2" } });
  await server.ok("set_option", { key: 'output."Acme 1.5".scale', value: 1.5 });
  expect(home.read()).toBe(
    '[general]\nmod_key = "Alt"\n\n[input.touchpad]\nscroll_factor = { vertical = 2 }\n\n[output."Acme 1.5"]\nscale = 1.5\n',
  );
});

test("a read-only include is overridden from the root, and a read-only root is refused", async () => {
  await using home = configHome({ "config.toml": 'include.files = ["a.toml"]\n', "a.toml": "layout.gap = 1\n" });
  chmodSync(home.path("a.toml"), 0o444);
  const server = await home.serve();
  expect(await server.fails("reset_option", { key: "layout.gap" })).toContain("read-only");
  await server.ok("set_option", { key: "layout.gap", value: 2 });
  expect(home.read()).toBe('include.files = ["a.toml"]\n\n[layout]\ngap = 2\n');
  chmodSync(home.path(), 0o444);
  expect(await server.fails("set_option", { key: "layout.gap", value: 3 })).toContain("read-only");
});

test("an edit to a generated file says that it may not last", async () => {
  const theme = '# Generated by Noctalia\n[colors]\nwarning = "#000000"\n';
  await using home = configHome({ "config.toml": 'include.files = ["theme.toml"]\n', "theme.toml": theme });
  const server = await home.serve();
  expect(await server.ok("set_option", { key: "colors.warning", value: "#ffffff" })).toContain("generator may undo");
  expect(await server.ok("set_option", { key: "layout.gap", value: 1 })).not.toContain("generator");
});

test("what cannot be read or checked is never written", async () => {
  await using home = configHome("[layout\n");
  const server = await home.serve();
  const edit = () => server.fails("set_option", { key: "layout.gap", value: 2 });
  expect(await edit()).toContain(`${home.path()}:1:`);
  home.write("config.toml", Buffer.from("# caf\xe9\n", "latin1"));
  expect(await edit()).toContain("not UTF-8");
  home.write("config.toml", "");
  home.install('case "$*" in *validate*) kill -KILL $$; esac');
  expect(await edit()).toContain("config validate failed");
  expect([home.read(), home.list()]).toEqual(["", ["config.toml"]]);
  const without = await home.serve({ env: { PATH: home.home } });
  expect(await without.fails("read_config")).toContain("need the umbriel command");
});
