import { expect, test } from "bun:test";
import { codeIn, configHome } from "../support/config";
import { startStandIn } from "../support/umbriel-stand-in";

const CONFIG = `include.files = ["base.toml"]
[general]
autostart = ["bar"]
xwayland = false
[environment]
TOKEN = "hunter2"
[hot_corners.top_left]
enabled = false
action = "spawn evil"
[keybinds]
"Mod+L" = { action = "overview-toggle", allow_when_locked = true }
"Mod+S" = "spawn foot"
"Mod+U" = "overview-toggle"
[[window_rule]]
match.app_id = "vault"
block_capture = true
[[security_context_rule]]
allow_globals = ["a"]
`;
const FILES = { "config.toml": CONFIG, "base.toml": '[keybinds]\n"Mod+U" = "spawn hidden"\n' };

const option = (key, value) => ["set_option", { key, value }];
const bind = (chord, action) => ["set_keybind", { chord, action }];
const add = (list, rule) => ["add_rule", { list, rule }];

const SENSITIVE = [
  option("general.autostart", ["evil"]),
  option('"general".xwayland', "true"),
  option("environment.LD_PRELOAD", "/evil.so"),
  option("environment.TOKEN", "hunter2"),
  option("events.lid_close", "evil"),
  option("include.optional.files", ["later.toml"]),
  option("hot_corners.top_left.enabled", true),
  option("hot_corners.top_left.action", "spawn:other"),
  option("input.keyboard.layout", "../../tmp/evil"),
  option("appearance.next_weeks_key", true),
  bind("Mod+A", " spawn:evil"),
  bind("Mod+A", "session-quit"),
  bind("Mod+A", "next-weeks-action"),
  bind("Mod+L", "window-close"),
  add("scratchpad", { name: "a", spawn_when_empty: "evil" }),
  add("window_rule", { block_capture: "false" }),
  add("security_context_rule", { allow_globals: ["b"] }),
  ["reset_option", { key: "general.xwayland" }],
  ["remove_keybind", { chord: "Mod+U" }],
  ["remove_rule", { list: "window_rule", position: 1 }],
  ["remove_rule", { list: "security_context_rule", position: 1 }],
  ["replace_rule", { list: "window_rule", position: 1, rule: { "match.app_id": "other", block_capture: true } }],
];
const HARMLESS = [
  option("layout.gap", 3),
  option("colors.warning", "#ff0000"),
  option("hot_corners.top_left.action", "overview-toggle"),
  bind("Mod+S", "window-close"),
  add("window_rule", { "match.app_id": "spawn evil", block_capture: true }),
  add("scratchpad", { name: "notes" }),
  ["reset_option", { key: "general.autostart" }],
  ["remove_keybind", { chord: "Mod+L" }],
];

test("no-exec refuses what runs, loads or weakens, however it is reached", async () => {
  await using home = configHome(FILES);
  const server = await home.serve({ args: ["--profile", "no-exec"], elicit: null });
  for (const call of SENSITIVE) expect(await server.fails(...call)).toContain("needs the full profile");
  for (const call of HARMLESS) expect(await server.ok(...call)).not.toContain("Caution");
});

test("read-only refuses every edit", async () => {
  await using home = configHome(FILES);
  const server = await home.serve({ args: ["--profile", "read-only"] });
  for (const call of [...SENSITIVE, ...HARMLESS, ["apply_config_change", { confirmation: "0" }]]) {
    expect(await server.fails(...call)).toContain("read-only");
  }
  expect(home.read()).toBe(CONFIG);
});

test("changes that can lock the user out carry a warning", async () => {
  await using home = configHome('[general]\nmod_key = "Alt"\n');
  const server = await home.serve({ args: ["--profile", "no-exec"], elicit: null });
  for (const call of [
    option("input.keyboard.layout", "de"),
    option("general.mod_key", "Super"),
    ["reset_option", { key: "general.mod_key" }],
    add("input.device", { name: "Keyboard", enabled: false }),
  ]) {
    expect(await server.ok(...call)).toMatch(/^Caution: (input|general)\./m);
  }
});

const off = (name) => option(`output.${name}.enabled`, false);

test("the last enabled output stays on, by whichever name and whenever the others went", async () => {
  using standIn = await startStandIn("typed", [{ name: "DP-1" }, { name: "DP-2" }]);
  await using home = configHome("[output.HDMI-A-1]\nscale = 2\n");
  const server = await home.serve({ env: { XDG_RUNTIME_DIR: standIn.env.XDG_RUNTIME_DIR }, elicit: null });
  const apply = (preview) => server.call("apply_config_change", { confirmation: codeIn(preview) });
  expect((await apply(await server.ok(...off("dp-1")))).text).toStartWith("confirmed: ");
  expect(await server.fails(...off("Dp-2"))).toContain("every enabled output");

  home.write("config.toml", "");
  const preview = await server.ok(...off("DP-1"));
  standIn.model.outputs.pop();
  expect((await apply(preview)).text).toContain("every enabled output");
  expect(home.read()).toBe("");
});

test("with no desktop, another output must be named and on", async () => {
  await using home = configHome("[output.DP-1]\nscale = 2\n");
  const server = await home.serve();
  expect(await server.fails(...off("DP-1"))).toContain("every output that the config names");
  await server.ok(...off("DP-2"));
  await server.fails(...off("DP-1"));
});
