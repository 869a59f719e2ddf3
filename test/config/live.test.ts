import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startPrivateDesktop } from "../../src/desktop/private";
import { privateUmbriel } from "../../src/desktop/private-umbriel";
import { configHome } from "../support/config";
import { openFoot } from "../support/programs";
import { eventually, until } from "../support/until";

const FILES = {
  "config.toml": "# Not in use\n",
  "given.toml": 'include.files = ["outputs.toml"]\n[general]\nxwayland = false\nshow_cheatsheet = false\n',
  "outputs.toml": "[output.HEADLESS-1]\nscale = 1.0\n",
};

test.skipIf(!process.env.UMBRIEL_BIN)("an Umbriel started with -c picks up options, rules and keybinds", async () => {
  await using home = configHome(FILES, "real");
  const withOurConfig = { ...privateUmbriel, args: (_, start) => privateUmbriel.args(home.path("given.toml"), start) };
  const desktop = await startPrivateDesktop({ outputs: [{ width: 1280, height: 720 }], config: "" }, [withOurConfig]);
  await using _stop = { [Symbol.asyncDispose]: () => desktop.stop() };
  const server = await home.serve({ env: { XDG_RUNTIME_DIR: desktop.folder } });
  const pressed = join(home.home, "pressed");

  await server.ok("add_rule", { list: "window_rule", rule: { "match.app_id": "^floats$", default_floating: true } });
  await server.ok("set_keybind", { chord: "Ctrl+Alt+P", action: `spawn echo yes > ${pressed}` });
  await server.ok("set_option", { key: "output.HEADLESS-1.scale", value: 2 });
  await eventually(async () => expect((await server.json("list_outputs"))[0].scale).toBe(2));
  expect((await openFoot(desktop, server, undefined, { appId: "floats" })).floating).toBe(true);
  await server.ok("key_press", { keys: "ctrl+alt+p" });
  await until(() => readFileSync(pressed, "utf8") === "yes\n");
  const refusal = await server.fails("set_option", { key: "output.HEADLESS-1.enabled", value: false });
  expect(refusal).toContain("every enabled output");
  expect(home.read()).toBe(FILES["config.toml"]);
});
