import { deepStrictEqual } from "node:assert";
import { connect } from "../test/support/client";
import { startDesktop } from "../test/support/desktop";
import { eventually } from "../test/support/until";
import { TASKS } from "./tasks/list";
import { Meter, whenReady, withObserveAndAct, withScreenshots } from "./tasks/ways";

// Ten tasks on real programs, done by scripts and not by a model. TASK_RUNS and TASK (part of a name) do less.

const RUNS = Number(process.env.TASK_RUNS ?? 20);
const DESKTOPS = 2;

/** Does a task in a newly started program, and returns its cost. It throws unless the program's state is right. */
async function attempt(desktop, client, helper, open, way) {
  // A headless compositor paints the pointer into every picture, where it would hide a letter.
  await helper.ok("mouse_move", { x: 1900, y: 700 });
  const task = await open(desktop, helper);
  try {
    const meter = new Meter(client);
    await way(meter, task, helper, await whenReady(helper, task));
    await eventually(() => deepStrictEqual(task.state(), task.expected), 5000);
    return meter;
  } finally {
    await eventually(async () => {
      const [window] = await helper.json("list_windows");
      if (window) await helper.call("kill_window", { window_id: window.id });
      deepStrictEqual(window, undefined);
    });
  }
}

async function measureTask(name, open) {
  await using desktop = await startDesktop();
  await using client = await connect(desktop.env);
  await using helper = await connect({ ...desktop.env, UMBRIEL_MCP_ENABLE_DANGEROUS: "1" });
  const old = await attempt(desktop, client, helper, open, withScreenshots);
  const runs = [];
  try {
    while (runs.length < RUNS) runs.push(await attempt(desktop, client, helper, open, withObserveAndAct));
  } catch (error) {
    console.error(`${name}, run ${runs.length + 1}: ${error.message}`);
  }
  const worst = (cost) => Math.max(...runs.map((run) => run[cost]));
  return { name, old, inARow: runs.length, calls: worst("calls"), tokens: worst("tokens") };
}

export default async (report) => {
  const waiting = Object.entries(TASKS).filter(([name]) => name.includes(process.env.TASK ?? ""));
  const results = [];
  async function work() {
    for (let task = waiting.shift(); task; task = waiting.shift()) results.push(await measureTask(...task));
  }
  await Promise.all(Array.from({ length: DESKTOPS }, work));
  for (const { name, old, inARow, calls, tokens } of results) {
    const peer = (value) => ({ name: "a screenshot after each action", value });
    report.row(`Scripted task, ${name}: successes in a row`, inARow, { unit: "", atLeast: RUNS });
    if (inARow === 0) continue;
    report.row(`${name}: calls`, calls, { unit: "", peer: peer(old.calls), timesBetter: 4 });
    report.row(`${name}: result tokens, worst run`, tokens, { unit: "", peer: peer(old.tokens), timesBetter: 5 });
  }
};
