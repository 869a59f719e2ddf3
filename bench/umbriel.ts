import { createConnection } from "node:net";
import { connect } from "../test/support/client";
import { startDesktop } from "../test/support/desktop";
import { openFoot } from "../test/support/programs";
import { startStandIn } from "../test/support/umbriel-stand-in";
import { measure } from "./support";

const RUNS = { runs: 200, warmUps: 50 };

function bareQuery(path) {
  return new Promise((resolve) => {
    const socket = createConnection(path, () => socket.write('{"cmd":"windows"}\n'));
    socket.resume().on("end", resolve);
  });
}

async function stateRows(report, label, client, socketPath) {
  const floor = { name: "bare socket", value: await measure(() => bareQuery(socketPath), RUNS) };
  report.row(`list_windows, ${label}`, await measure(() => client.ok("list_windows"), RUNS), { peer: floor });
  for (const tool of ["list_workspaces", "list_outputs"]) {
    report.row(`${tool}, ${label}`, await measure(() => client.ok(tool), RUNS));
  }
}

async function onStandIn(report, count) {
  using standIn = await startStandIn("typed");
  for (let opened = 0; opened < count; opened++) {
    standIn.model.open(`app${opened}`, { workspace: standIn.model.workspaces[Math.floor(opened / 10)] });
  }
  await using client = await connect(standIn.env);
  await stateRows(report, `Umbriel stand-in, ${count} windows`, client, standIn.socketPath);
}

async function onReal(report) {
  await using desktop = await startDesktop({ compositor: "umbriel" });
  await using client = await connect(desktop.env);
  const windows = [await openFoot(desktop, client), await openFoot(desktop, client)];
  await stateRows(report, "Umbriel, 2 windows", client, desktop.env.UMBRIEL_SOCKET);
  const focus = (run) => client.ok("focus_window", { window_id: windows[run % 2].id });
  report.row("focus_window, Umbriel", await measure(focus));
  const show = (run) => client.ok("switch_workspace", { workspace: String(2 - (run % 2)) });
  report.row("switch_workspace, Umbriel", await measure(show));
}

export default async (report) => {
  for (const count of [2, 200]) await onStandIn(report, count);
  if (process.env.UMBRIEL_BIN) await onReal(report);
  else console.error("Skipped the rows for a real Umbriel: UMBRIEL_BIN is not set.");
};
