import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSway } from "../src/compositors/sway";
import { watchUntil } from "../src/desktop/watch";
import { connect } from "../test/support/client";
import { startDesktop } from "../test/support/desktop";
import { openFoot } from "../test/support/programs";
import { until } from "../test/support/until";
import { measure, median } from "./support";

const FEW = { runs: 9, warmUps: 1 };
const MANY = 200;

const count = async ({ sway }) => (await sway.windows()).length;

async function untilCount({ sway }, wanted, act) {
  const holds = (windows) => windows.length === wanted;
  const { held } = await watchUntil(sway, { read: () => sway.windows(), holds, act, timeoutMs: 120_000 });
  if (!held) throw new Error(`There never were ${wanted} windows`);
}

async function closeAll(bench) {
  const windows = await bench.sway.windows();
  await untilCount(bench, 0, () => Promise.all(windows.map((window) => bench.sway.close(window))));
}

async function toolRows(report, { client, desktop }, label, [a, b]) {
  const either = (run, ...choices) => choices[run % 2];
  const row = async (tool, input, target = {}) =>
    report.row(`${tool}, ${label}`, await measure((run) => client.ok(tool, input(run))), target);
  const plain = label.startsWith("2 ") ? { atMost: 10 } : {};
  await client.ok("arrange_windows", { workspace: "1", columns: 2, order: [a.id, b.id] });
  await client.ok("focus_window", { window_id: b.id });
  const swaymsg = (run) =>
    Bun.spawn(["swaymsg", `[con_id=${either(run, a, b).id}] focus`], { env: desktop.env }).exited;
  const peer = { name: "swaymsg, unchecked", value: await measure(swaymsg) };
  await row("focus_window", (run) => ({ window_id: either(run, a, b).id }), { ...plain, peer });
  await row("switch_workspace", (run) => ({ workspace: either(run, "99", "1") }), plain);
  await row("swap_windows", () => ({ window_id: a.id, other_id: b.id }));
  await row("resize_window", (run) => ({ window_id: a.id, edge: "right", delta: either(run, 0.1, -0.1) }));
  await row("move_window_to_workspace", (run) => ({ window_id: b.id, workspace: either(run, "99", "1") }));
  await row("set_workspace_layout", (run) => ({ mode: either(run, "splitv", "splith") }));
  await row("arrange_windows", (run) => ({ columns: either(run, 1, 2) }));
  await row("run_action", (run) => ({ action: `focus ${either(run, "left", "right")}` }));
  await row("toggle_fullscreen", () => ({ window_id: b.id }));
  await row("toggle_floating", () => ({ window_id: b.id }));
  await row("place_window", (run) => ({ window_id: b.id, position: either(run, "top_left", "right") }));
  await client.ok("toggle_floating", { window_id: b.id, state: false });
  await row("wait_for_window", () => ({ window_id: a.id }));
  await row("list_actions", () => ({}));
}

/** From the moment that a second connection sees the window gone, to the verdict. */
async function closingRows(report, bench) {
  for (const tool of ["close_window", "kill_window"]) {
    const delays = [];
    for (let run = 0; run < FEW.runs; run++) {
      const { id } = await openFoot(bench.desktop, bench.client);
      let judged = Promise.resolve(0);
      await untilCount(bench, (await count(bench)) - 1, async () => {
        judged = bench.client.ok(tool, { window_id: id }).then(() => performance.now());
      });
      const gone = performance.now();
      delays.push(Math.max(0, (await judged) - gone));
    }
    report.row(`${tool}, from the window's going to the verdict`, median(delays), { atMost: 20 });
  }
}

async function gridRow(report, bench, agent) {
  const options = { ...FEW, before: () => closeAll(bench) };
  const openFour = () => Promise.all([1, 2, 3, 4].map(() => bench.sway.spawn(`exec foot --hold ${agent}`)));
  const peer = { name: "four terminals", value: await measure(() => untilCount(bench, 4, openFour), options) };
  const grid = await measure(() => bench.client.ok("agent_grid", { agent: "pi" }), options);
  report.row("agent_grid, 2x2", grid, { peer, atMost: 1.5 * peer.value });
  await closeAll(bench);
}

/** One terminal process shows them all, ten to a workspace. */
async function openMany(bench, more) {
  const socket = join(bench.desktop.home, "foot");
  bench.desktop.spawn(`[ -e ${socket} ] || exec foot --server=${socket}`);
  await until(() => Bun.spawnSync(["test", "-S", socket]).success);
  for (let opened = 0; opened < more; opened += 10) {
    const before = await count(bench);
    const batch = Math.min(10, more - opened);
    await bench.sway.switchWorkspace({ workspace: 100 + before });
    const open = `for n in $(seq ${batch}); do footclient -N -s ${socket} sleep 1000; done`;
    await untilCount(bench, before + batch, async () => bench.desktop.spawn(open));
  }
  await bench.sway.switchWorkspace({ workspace: 1 });
}

export default async (report) => {
  await using desktop = await startDesktop({ compositor: "sway" });
  const agent = join(desktop.home, "bin/pi");
  mkdirSync(join(desktop.home, "bin"));
  writeFileSync(agent, "#!/bin/sh\nread line\n", { mode: 0o755 });
  const env = { ...desktop.env, PATH: `${desktop.home}/bin:${desktop.env.PATH}`, TERMINAL: "foot" };
  await using client = await connect(env, { cwd: desktop.home });
  using sway = createSway({ socketPath: desktop.env.SWAYSOCK, env });
  const bench = { desktop, client, sway };
  const list = () => measure(() => client.ok("list_windows"), { runs: 100, warmUps: 50 });

  await gridRow(report, bench, agent);
  await closingRows(report, bench);
  await client.ok("switch_workspace", { workspace: "1" });
  const pair = [await openFoot(desktop, client), await openFoot(desktop, client)];
  report.row("list_windows, 2 windows", await list());
  await toolRows(report, bench, "2 windows", pair);
  await openMany(bench, MANY / 4 - pair.length);
  const quarter = await list();
  report.row(`list_windows, ${MANY / 4} windows`, quarter);
  await openMany(bench, MANY - MANY / 4);
  report.row(`list_windows, ${MANY} windows (linear: 4x the last, and a quarter for noise)`, await list(), {
    atMost: 5 * quarter,
  });
  await toolRows(report, bench, `${MANY} windows`, pair);
};
