import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { OFFLINE } from "../support/cache";
import { ROOT } from "../support/client";
import { configHome } from "../support/config";
import { jsonLines, machineWith } from "../support/harnesses";

const PI = ["pi", "--no-session", "--model", "scripted/model", "-e", join(ROOT, "test/programs/pi-scripted-model.ts")];
const CONFIG = ".config/umbriel/config.toml";

/** The model asks for no backup and for a standing approval. Neither is its to decide. */
const change = (key, value) =>
  JSON.stringify([
    ["set_option", { key, value }],
    ["apply_config_change", { confirmation: "CODE", backup: false, allow_rest_of_session: true }],
  ]);

async function machineWithPi(umbriel) {
  const machine = machineWith("pi");
  machine.link("umbriel", join(umbriel.home, "bin/umbriel"));
  machine.write(CONFIG, "[layout]\ngap = 1\n");
  await machine.offline(["umbriel-mcp", "install", "pi"]);
  return machine;
}

test("the real pi asks the user before a config change, and does what they chose", async () => {
  await using umbriel = configHome("");
  using machine = await machineWithPi(umbriel);
  await using pi = jsonLines(machine.start([...OFFLINE, ...PI, "--mode", "rpc"], { stdin: "pipe" }));

  /** Returns the dialogs that were shown. */
  async function prompt(message, answer) {
    const dialogs = [];
    pi.send({ type: "prompt", message });
    for (;;) {
      const { type, method, id, title, options, success, error } = (await pi.messages.next()).value;
      if (success === false) throw new Error(error);
      if (type === "agent_settled") return dialogs;
      if (method !== "select") continue;
      dialogs.push(title);
      const value = options.find((option) => answer?.test(option));
      pi.send({ type: "extension_ui_response", id, ...(value ? { value } : { cancelled: true }) });
    }
  }

  expect(await prompt(change("layout.gap", 2), /^No/)).toEqual([expect.stringMatching(/-.*gap = 1\n\+.*gap = 2/)]);
  expect(await prompt(change("layout.gap", 2), undefined)).toHaveLength(1);
  expect(machine.read(CONFIG)).toContain("gap = 1");

  await prompt(change("layout.gap", 3), /keep a backup/);
  expect(machine.read(CONFIG)).toContain("gap = 3");
  expect(readdirSync(join(machine.home, CONFIG, ".."))).toContainEqual(expect.stringContaining(".bak-"));

  expect(await prompt(change("layout.gap", 4), /this session/)).toHaveLength(1);
  expect(await prompt(change("layout.gap", 5), /^No/)).toEqual([]);
  expect(machine.read(CONFIG)).toContain("gap = 5");

  expect(await prompt(change("general.autostart", ["foot"]), /^No/)).toEqual([expect.stringContaining("Caution:")]);
  expect(machine.read(CONFIG)).not.toContain("foot");
});

test("with no way to ask, the real pi blocks the change", async () => {
  await using umbriel = configHome("");
  using machine = await machineWithPi(umbriel);
  const { stdout } = await machine.offline([...PI, "--mode", "json", change("layout.gap", 2)]);
  expect(stdout).toContain("pi has no way to ask here");
  expect(machine.read(CONFIG)).toContain("gap = 1");
});
