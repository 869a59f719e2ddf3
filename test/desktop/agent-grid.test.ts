import { expect, test } from "bun:test";
import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/client";
import { textOf } from "../support/programs";
import { eventually } from "../support/until";
import { cellOf, lacks, sharedDesktop } from "../support/windows";

let log = "";
let project = "";
let path = "";

// The stand-ins and foot are all that PATH holds, so that no real agent can start.
const on = sharedDesktop({
  prepare({ home }) {
    path = join(home, "agents' bin");
    log = join(home, "started");
    project = join(home, `it's a "project"; $HOME é`);
    for (const folder of [path, project]) mkdirSync(folder);
    symlinkSync(Bun.which("foot"), join(path, "foot"));
    for (const agent of ["claude", "codex", "pi"]) {
      writeFileSync(join(path, agent), `#!/bin/sh\necho "${agent} $# $PWD" >> ${log}\nread line\n`, { mode: 0o755 });
    }
  },
});

function startClient(options = {}) {
  rmSync(log, { force: true });
  writeFileSync(log, "");
  chmodSync(log, 0o666);
  return connect({ ...on.desktop.env, PATH: path, TERMINAL: "" }, { cwd: on.desktop.home, ...options });
}

const started = () => textOf(log).split("\n").filter(Boolean).sort();

/** As in "claude 1,2", sorted. */
async function layout(columns, rows) {
  const name = (appId) => appId.split(".")[2] ?? appId;
  return (await on.windows()).map((window) => `${name(window.app_id)} ${cellOf(window, columns, rows)}`).sort();
}

test("tiles one agent in every cell of the next empty workspace, and the cells survive a switch", async () => {
  const [other] = await on.open("other");
  await using client = await startClient();
  expect(await client.ok("agent_grid", { agent: "claude", cwd: project })).toMatch(/^confirmed: .*2x2 grid.*, tiled/);
  await eventually(() => expect(started()).toEqual(Array(4).fill(`claude 0 ${project}`)));
  const agents = async () =>
    (await on.windows()).filter(({ id }) => id !== other.id).sort((a, b) => a.app_id.localeCompare(b.app_id));
  const { id, index } = await on.focusedWorkspace();
  expect(id).not.toBe(other.workspace);
  const expectGrid = async () => {
    expect((await agents()).map((window) => cellOf(window, 2, 2)).join(" ")).toBe("1,1 1,2 2,1 2,2");
    for (const window of await agents())
      expect(window).toMatchObject({ workspace: id, floating: false, visible: true });
  };
  await expectGrid();
  await client.ok("focus_window", { window_id: other.id });
  await client.ok("switch_workspace", { workspace: index });
  await expectGrid();
});

test.skipIf(lacks("window-move-to"))("places different agents sparsely, each in its own folder", async () => {
  await using client = await startClient();
  const placements = [
    { agent: "claude", position: "top_right" },
    { agent: "codex", row: 2, column: 2, cwd: project },
    { position: "bottom_left" },
  ];
  const text = await client.ok("agent_grid", { agent: "pi", placements, columns: 3, cwd: "~" });
  expect(await layout(3, 2)).toEqual(["claude 1,3", "codex 2,2", "pi 2,1"]);
  for (const { floating } of await on.windows()) expect(text).toContain(floating ? "floating because" : ", tiled");
  const { home } = on.desktop;
  await eventually(() => expect(started()).toEqual([`claude 0 ${home}`, `codex 0 ${project}`, `pi 0 ${home}`]));
});

test("a grid with an empty cell is laid out on any compositor, which says how", async () => {
  await using client = await startClient();
  const placements = [{ position: "top_right" }, { agent: "codex", position: "bottom_right" }];
  const text = await client.ok("agent_grid", { agent: "pi", placements, output: on.main });
  if (lacks("window-move-to")) {
    expect(text).toMatch(/^confirmed: .*2x1 grid.*, tiled, instead of a 2x2 grid with empty cells/);
    expect(await layout(2, 1)).toEqual(["codex 1,2", "pi 1,1"]);
  } else {
    expect(text).not.toContain("instead");
    expect(await layout(2, 2)).toEqual(["codex 2,2", "pi 1,2"]);
  }
});

test("a window that is there already takes a cell", async () => {
  await on.open("editor");
  await using client = await startClient();
  const { index: workspace } = await on.focusedWorkspace();
  expect(await client.fails("agent_grid", { agent: "pi", workspace })).toContain("4 agents beside 1 tiled");
  await client.ok("agent_grid", { agent: "pi", count: 3, workspace });
  expect(await layout(2, 2)).toEqual(["editor 1,1", "pi 1,2", "pi 2,1", "pi 2,2"]);
});

test("focus_workspace false goes back to where the user was", async () => {
  const [editor] = await on.open("editor");
  await using client = await startClient();
  await client.ok("agent_grid", { agent: "pi", count: 2, focus_workspace: false });
  expect((await on.windows()).filter(({ visible }) => visible).map(({ id }) => id)).toEqual([editor.id]);
  expect(await on.windows()).toHaveLength(3);
});

test("a dry run and each refusal start nothing and stay on the workspace", async () => {
  const [editor] = await on.open("editor");
  await using client = await startClient();
  const corner = { agent: "pi", position: "top_left" };
  const plan = await client.ok("agent_grid", { placements: [corner], dry_run: true });
  expect(plan).toContain(`row 1, column 1: ${path}/pi in "${on.desktop.home}"\nrow 1, column 2: empty`);
  for (const [request, reason] of [
    [{}, "Give agent"],
    [{ agent: "bash" }, "opencode"],
    [{ placements: [corner, { agent: "grok", position: "top_right" }] }, "grok is not on PATH"],
    [{ agent: "pi", cwd: join(project, "missing") }, "not a folder"],
    [{ agent: "pi", cwd: log }, "not a folder"],
    [{ agent: "pi", count: 5, columns: 2, rows: 2 }, "too few"],
    [{ placements: [corner, { agent: "pi", row: 1, column: 1 }] }, "Two placements"],
    [{ placements: [{ agent: "pi", row: 3, column: 1 }], rows: 2 }, "outside"],
    [{ placements: [{ agent: "pi", row: 0, column: 1 }] }, "row"],
    [{ placements: [{ agent: "pi", row: 1 }] }, "either position"],
    [{ placements: [corner], count: 1 }, "not both"],
  ]) {
    expect(await client.fails("agent_grid", request)).toContain(reason);
  }
  await using restricted = await startClient({ args: ["--profile", "no-exec"] });
  expect(await restricted.fails("agent_grid", { agent: "pi" })).toContain("full");
  await using asking = await startClient({ args: ["--confirm-launch"], elicit: () => ({ action: "decline" }) });
  expect(await asking.ok("agent_grid", { agent: "pi" })).toContain("Nothing was started");
  expect(await on.windows()).toMatchObject([{ id: editor.id, visible: true }]);
  expect(started()).toEqual([]);
});
