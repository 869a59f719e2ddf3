import { afterEach, expect, setSystemTime, test } from "bun:test";
import { Approvals } from "../../src/tools/approval";
import { codeIn, configHome } from "../support/config";

const OLD = "[layout]\ngap = 1\n";
const gap = (value) => ["set_option", { key: "layout.gap", value }];
const accept = (content) => ({ action: "accept", content });

test("a dialog shows the exact diff and a backup checkbox", async () => {
  await using home = configHome(OLD);
  const server = await home.serve({ elicit: () => accept({ apply: true, backup: true }) });
  await server.ok(...gap(2));
  const [{ message, requestedSchema }] = server.dialogs;
  expect(message).toBe(`Set layout.gap in ${home.path()}:\n@@ line 2\n-gap = 1\n+gap = 2`);
  expect(requestedSchema).toMatchObject({
    required: ["apply"],
    properties: { apply: { default: false }, backup: { default: true }, allow_rest_of_session: { default: false } },
  });
  expect(home.list().map((name) => home.read(name))).toEqual([OLD.replace("1", "2"), OLD]);
});

test("anything but a yes writes nothing and issues no code", async () => {
  await using home = configHome(OLD);
  const answers = [
    { action: "decline" },
    { action: "cancel" },
    accept({ apply: false, allow_rest_of_session: true }),
    { action: "accept" },
  ];
  const server = await home.serve({ elicit: () => answers[server.dialogs.length - 1] });
  for (const _ of answers) expect(await server.ok(...gap(2))).toBe("The user did not approve. Nothing was written.");
  expect([server.dialogs.length, home.read(), home.list()]).toEqual([answers.length, OLD, ["config.toml"]]);
});

test("an answer that comes after cancellation writes nothing", async () => {
  await using home = configHome(OLD);
  const cancellation = new AbortController();
  const server = await home.serve({ elicit: () => cancellation.abort() ?? accept({ apply: true }) });
  await expect(server.call(...gap(2), { signal: cancellation.signal })).rejects.toThrow();
  expect(await server.ok("read_config")).toEndWith(OLD);
});

test("allowing the rest of the session keeps the backup choice, and still asks with a caution", async () => {
  await using home = configHome(OLD);
  const server = await home.serve({
    elicit: () => accept({ apply: true, backup: false, allow_rest_of_session: true }),
  });
  await server.ok(...gap(2));
  await Promise.all([5, 4, 3].map((value) => server.ok(...gap(value))));
  expect([server.dialogs.length, home.read(), home.list()]).toEqual([1, "[layout]\ngap = 3\n", ["config.toml"]]);
  await server.ok("set_option", { key: "general.autostart", value: ["bar"] });
  await server.ok("set_option", { key: "input.keyboard.layout", value: "de" });
  expect(server.dialogs).toHaveLength(3);
});

test("without dialogs, a code works once and never for the rest of the session", async () => {
  await using home = configHome(OLD);
  const server = await home.serve({ elicit: null });
  const text = await server.ok(...gap(2));
  const preview = text.slice(text.indexOf("\n\n") + 2, text.lastIndexOf("\n\nOnly after"));
  expect(preview).toBe(`Set layout.gap in ${home.path()}:\n@@ line 2\n-gap = 1\n+gap = 2`);
  expect(text).not.toContain("confirm_launch");
  expect(await server.fails("apply_config_change", { confirmation: "0".repeat(12) })).toContain("unknown");
  expect([home.read(), home.list()]).toEqual([OLD, ["config.toml"]]);

  const input = { confirmation: codeIn(text), allow_rest_of_session: true };
  expect(await server.ok("apply_config_change", input)).toContain("Backup: /");
  expect(await server.fails("apply_config_change", input)).toContain("already used");
  const confirmation = codeIn(await server.ok(...gap(3)));
  expect(home.read()).toBe("[layout]\ngap = 2\n");
  await server.ok("apply_config_change", { confirmation, backup: false });
  expect(home.list()).toHaveLength(2);
});

test("a preview spells out characters that could disguise it", async () => {
  await using home = configHome("");
  const server = await home.serve();
  await server.ok("set_keybind", { chord: "Mod+A", action: "spawn a\u202e\u009bb" });
  expect(server.dialogs[0].message).toContain('+"Mod+A" = "spawn a\\u202e\\u009bb"');
});

test("write tools are marked destructive, and the ones that take a code as needing a person", async () => {
  await using home = configHome("");
  const listed = async (...args) => (await (await home.serve({ args })).client.listTools()).tools;
  const tools = await listed("--toolsets", "config");
  expect(tools).toHaveLength(11);
  expect(tools.filter(({ annotations }) => !annotations.destructiveHint).map(({ name }) => name)).toEqual([
    "umbriel_info",
    "config_options",
    "read_config",
  ]);
  const personal = (await listed("--confirm-launch")).filter(
    ({ _meta }) => _meta?.["anthropic/requiresUserInteraction"],
  );
  expect(personal.map(({ name }) => name).sort()).toEqual(["apply_config_change", "confirm_launch"]);
});

afterEach(() => setSystemTime());

test("a dialog and a code each last 10 minutes", async () => {
  const approvals = new Approvals({ tool: "confirm", consent: { name: "yes" }, fields: {}, undone: "Nothing" });
  const question = await approvals.ask({ preview: "", proceed: async () => "done" });
  expect(question.timeoutMs).toBe(600_000);
  setSystemTime(1_000_000);
  const [first, second] = [codeIn(question.withoutDialog()), codeIn(question.withoutDialog())];
  setSystemTime(1_599_000);
  expect(await approvals.redeem(first, {})).toBe("done");
  setSystemTime(1_600_000);
  await expect(approvals.redeem(second, {})).rejects.toThrow("more than 10 minutes old");
});
