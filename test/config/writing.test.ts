import { expect, test } from "bun:test";
import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { configBackups } from "../../src/config/backups";
import { SERVER } from "../support/client";
import { codeIn, configHome } from "../support/config";
import { until } from "../support/until";

const gap = (value) => ["set_option", { key: "layout.gap", value }];
const withBackup = () => ({ action: "accept", content: { apply: true } });

test("links and mode survive, and includes resolve beside the link", async () => {
  const text = '\uFEFFinclude.files = ["a.toml"]\r\n[layout]\r\ngap = 1';
  await using home = configHome({ "a.toml": "", "dotfiles/umbriel.toml": text });
  chmodSync(home.path("dotfiles/umbriel.toml"), 0o640);
  symlinkSync("dotfiles/umbriel.toml", home.path());
  const result = await (await home.serve({ elicit: withBackup })).ok(...gap(2));
  const backup = /^Backup: (.*)$/m.exec(result)[1];
  expect(backup).toMatch(/dotfiles\/umbriel\.toml\.bak-\d{10}$/);
  expect([home.read(), home.read(backup)]).toEqual([text.replace("1", "2"), text]);
  expect(await configBackups(home.env)).toEqual([backup]);
  expect(lstatSync(home.path()).isSymbolicLink()).toBe(true);
  expect([home.path(), backup].map((path) => statSync(path).mode & 0o777)).toEqual([0o640, 0o640]);
});

test.each([
  [[], 5],
  [["--keep-backups", "2"], 2],
])("with %j our newest %d backups are kept, and nobody else's go", async (args, kept) => {
  const others = ["bak", "bak-1", "bak-20260101", "bak-20260101120000", "bak-1700000000.old"].map(
    (end) => `config.toml.${end}`,
  );
  others.push(
    "other.toml.bak-1700000000",
    "config.toml.bak-1700000001",
    `config.toml.bak-${Math.floor(Date.now() / 1000)}`,
  );
  await using home = configHome(Object.fromEntries([...others, "config.toml"].map((name) => [name, ""])));
  const server = await home.serve({ args, elicit: withBackup });
  for (let value = 1; value <= 7; value++) await server.ok(...gap(value));
  const ours = home.list().filter((name) => name !== "config.toml" && !others.includes(name));
  const newest = [2, 3, 4, 5, 6].slice(-kept).map((value) => `[layout]\ngap = ${value}\n`);
  expect(ours.map((name) => home.read(name)).sort()).toEqual(newest);
  expect(home.list()).toEqual(expect.arrayContaining(others));
});

test.each(["config.toml", "a.toml", "optional.toml"])(
  "a change to %s since the preview refuses the write",
  async (name) => {
    const root = 'include = { files = ["a.toml"], optional.files = ["optional.toml"] }\n';
    await using home = configHome({ "config.toml": root, "a.toml": "" });
    const server = await home.serve({ elicit: () => home.write(name, "# by hand\n") ?? withBackup() });
    expect(await server.fails(...gap(2))).toContain(`${home.path(name)} changed since the preview`);
    expect(home.read()).toBe(name === "config.toml" ? "# by hand\n" : root);
    expect(home.list().join()).not.toContain("bak");
  },
);

test("two servers editing at once lose nothing", async () => {
  await using home = configHome("");
  const servers = await Promise.all([home.serve({ elicit: null }), home.serve({ elicit: null })]);
  const confirmed = [];
  for (let round = 0; round < 10; round++) {
    const name = (at) => `R${round}-${at}`;
    const previews = await Promise.all(
      servers.map((each, at) => each.ok("set_option", { key: `output.${name(at)}.scale`, value: 2 })),
    );
    const results = await Promise.all(
      servers.map((each, at) => each.call("apply_config_change", { confirmation: codeIn(previews[at]) })),
    );
    expect(results.filter(({ text }) => text.includes("changed since the preview"))).toHaveLength(1);
    confirmed.push(name(results.findIndex(({ text }) => text.startsWith("confirmed"))));
  }
  expect(home.read().match(/R\d-\d/g)).toEqual(confirmed);
});

test("a write that runs out of room leaves the old file and nothing else", async () => {
  const text = `${"# padding\n".repeat(2000)}[layout]\ngap = 1\n`;
  await using home = configHome(text);
  const server = await home.serve({ elicit: null, command: ["sh", "-c", 'trap "" XFSZ; exec "$@"', "sh", ...SERVER] });
  const confirmation = codeIn(await server.ok(...gap(2)));
  await Bun.$`prlimit --pid ${server.pid} --fsize=4096`;
  expect(await server.fails("apply_config_change", { confirmation })).toMatch(/Nothing was written.*EFBIG/);
  expect(await server.fails(...gap(2))).toMatch(/Nothing was written.*EFBIG/);
  expect([home.read(), home.list()]).toEqual([text, ["config.toml"]]);
});

test("killed while writing, the file is wholly old or wholly new, and the next edit tidies up", async () => {
  const text = (value) => `# ${"padding ".repeat(250_000)}\n[layout]\ngap = ${value}\n`;
  await using home = configHome(text(0));
  for (const filesSeen of [1, 2]) {
    home.write("config.toml", text(0));
    const server = await home.serve({ elicit: null });
    const confirmation = codeIn(await server.ok(...gap(1)));
    const before = home.list().length;
    let finished = false;
    const applying = server
      .call("apply_config_change", { confirmation })
      .catch(() => {})
      .finally(() => {
        finished = true;
      });
    while (!finished && home.list().length < before + filesSeen) await new Promise(setImmediate);
    process.kill(server.pid, "SIGKILL");
    await applying;
    await server.close();
    expect([text(0), text(1)].includes(home.read())).toBe(true);
  }
  await (await home.serve()).ok(...gap(2));
  expect(home.list().filter((name) => name.startsWith("."))).toEqual([]);
});

test("a server stopped during validation leaves no candidate", async () => {
  await using home = configHome("");
  home.install('case "$*" in *validate*) exec sleep 60; esac');
  const server = await home.serve();
  const editing = server.call(...gap(1)).catch(() => {});
  await until(() => home.list().length > 1);
  process.kill(server.pid, "SIGTERM");
  await editing;
  await until(() => home.list().length === 1);
  expect(home.read()).toBe("");
});

test("an edit that a run-time override hides is not confirmed", async () => {
  await using home = configHome("");
  const UMBRIEL_SOCKET = `${home.home}/override.sock`;
  const answer = (request) => ({ ok: { value: 4, override: String(request).includes('"args":["layout.gap"]') } });
  const listener = createServer((socket) =>
    socket.on("error", () => {}).on("data", (request) => socket.end(`${JSON.stringify(answer(request))}\n`)),
  );
  await new Promise((resolve) => listener.listen(UMBRIEL_SOCKET, resolve).unref());
  const server = await home.serve({ env: { UMBRIEL_SOCKET } });
  expect(await server.fails(...gap(2))).toMatch(/^not_confirmed: .*config unset/s);
  expect(await server.ok("set_option", { key: "layout.mode", value: "master" })).toStartWith("confirmed: ");
  listener.close();
});
