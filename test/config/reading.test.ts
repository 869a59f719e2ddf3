import { expect, test } from "bun:test";
import { codeIn, configHome } from "../support/config";
import { startStandIn } from "../support/umbriel-stand-in";

test("read_config shows includes, validation and sections", async () => {
  const files = {
    "config.toml": 'input.keyboard.layout = "de"\n[include]\nfiles = ["a.toml"]\n[layout] # mine\ngaps = 1\n',
    "a.toml": '[[input.device]]\nname = "A"\n[[input.device]]\nname = "B"\n[general]\nxwayland = false\n',
  };
  await using home = configHome(files);
  const server = await home.serve({ args: ["--profile", "read-only"] });
  const whole = await server.ok("read_config");
  expect(whole).toContain("warning: unknown key layout.gaps");
  expect(whole).toEndWith(
    `==> ${home.path("a.toml")} (input.device 1 to 2)\n${files["a.toml"]}\n\n==> ${home.path()}\n${files["config.toml"]}`,
  );
  const input = await server.ok("read_config", { section: "input" });
  expect(input).toContain('# position 2\n[[input.device]]\nname = "B"\n\n');
  expect(input).toEndWith('\ninput.keyboard.layout = "de"\n');
  expect(await server.ok("read_config", { section: "layout" })).toEndWith("[layout] # mine\ngaps = 1\n");
  expect(await server.fails("read_config", { section: "colors" })).toContain("It has: input, general");
});

test.each([
  '[environment]\nTOKEN = "hunter2" # mine\n# OLD = "hunter2"\n',
  "[\"environment\"]\r\nTOKEN = '''\r\nhunter2\r\n'''\r\n",
  '\uFEFFenvironment.TOKEN = "hunter2"\n# environment.OLD = "hunter2"\n',
  '# [environment]\n# OLD = "hunter2"\n[layout]\n[environment]\n# [work]\n#"A" = "hunter2"\nTOKEN = "hunter2" # B="hunter2"\n',
  'environment = { TOKEN = "hunter2", OTHER = "hunter2" }\n',
])("only the user's dialog shows the values under environment: %j", async (text) => {
  await using home = configHome({ "config.toml": 'include.files = ["a.toml"]\n', "a.toml": text });
  const [agent, user] = await Promise.all([home.serve({ elicit: null }), home.serve()]);
  const preview = await agent.ok("set_option", { key: "environment.TOKEN", value: "fresh" });
  expect(preview).toMatch(/^\+.*TOKEN = "fresh"/m);
  const seen = [
    preview,
    await agent.ok("read_config"),
    await agent.ok("read_config", { section: "environment" }),
    await agent.ok("reset_option", { key: "environment.TOKEN" }),
    await user.ok("reset_option", { key: "environment.TOKEN" }),
  ];
  home.write("a.toml", text);
  seen.push(await agent.ok("apply_config_change", { confirmation: codeIn(preview) }));
  for (const result of seen) expect(result).toContain("TOKEN");
  home.write("a.toml", `${text}[broken`);
  seen.push(await agent.ok("read_config"), await agent.fails("reset_option", { key: "layout.gap" }));
  expect(seen.join()).not.toContain("hunter2");
  expect(user.dialogs[0].message).toContain("hunter2");
});

test.skipIf(!process.env.UMBRIEL_BIN)("Umbriel's syntax errors do not repeat an environment value", async () => {
  await using home = configHome("[environment]\nPIN = 12345678901234567890123\n", "real");
  const text = await (await home.serve()).ok("read_config");
  expect(text).toContain("Error while parsing decimal integer");
  expect(text).not.toContain("1234567890");
});

test("config_options searches the installed schema", async () => {
  await using home = configHome("");
  const server = await home.serve();
  expect(await server.json("config_options")).toMatchObject({ sections: { layout: 2, window_rule: 5 } });
  expect(await server.json("config_options", { query: "GAP layout" })).toMatchObject({
    umbriel_version: "umbriel 0.1.0 (1a2b3c4)",
    total_matches: 1,
    options: [{ path: "layout.gap", type: "int", min: 0, max: 500, default: 8 }],
  });
  home.install('[ "$1" = --help ] && echo "umbriel validate" && exit');
  expect(await server.fails("config_options")).toContain("cannot list its options");
});

test("umbriel_info gives each part or its error", async () => {
  await using home = configHome("");
  expect(await (await home.serve()).json("umbriel_info")).toMatchObject({
    installed_version: "umbriel 0.1.0 (1a2b3c4)",
    active_submap: { error: "Umbriel is not running." },
  });
  using standIn = await startStandIn("typed");
  const server = await home.serve({ env: { XDG_RUNTIME_DIR: standIn.env.XDG_RUNTIME_DIR } });
  expect((await server.json("umbriel_info")).keyboard_layouts.error).toContain("no keyboard");
  expect(standIn.requests.map(({ cmd }) => cmd)).toEqual(expect.arrayContaining(["submap", "color", "tearing"]));
});
