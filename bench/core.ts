import { join } from "node:path";
import { connect } from "../test/support/client";
import { startDesktop } from "../test/support/desktop";
import { mustRun } from "../test/support/machine";
import { openFoot, textOf } from "../test/support/programs";
import { until } from "../test/support/until";
import { startCuaDriver } from "./peers/cua-driver";
import { cpuMilliseconds, measure, residentMegabytes } from "./support";

const TEXT = "The quick brown fox jumps over the lazy dog; 0123456789 (OK?) ".repeat(4).slice(0, 200);
const IDLE_MS = 5000;

/** The main job on sway at 1920x1080, in a terminal full of text that echoes what it is sent. */
export default async function core(report) {
  await using desktop = await startDesktop({ compositor: "sway" });
  await using client = await connect(desktop.env);
  await client.client.listTools();
  const typed = join(desktop.home, "typed");
  const fill = "ls -l --color=always /usr/bin | head -n 300 | paste - - -";
  const foot = await openFoot(desktop, client, `${fill}; stty raw -echo; exec tee ${typed}`);
  await client.ok("key_press", { keys: "a" });
  await Bun.sleep(IDLE_MS);
  report.row("Memory, idle after input", residentMegabytes(client.pid), { unit: "MB", atMost: 60 });

  using cua = await startCuaDriver(desktop);
  const time = (tool, input, options) => measure(() => client.ok(tool, input), options);
  const program = async (name, argv, options) => ({
    name,
    value: await measure(() => mustRun(argv, { env: desktop.env }), options),
  });
  report.row("list_windows", await time("list_windows", {}, { runs: 200 }), {
    peer: await cua.time("list_windows", {}),
    timesBetter: 10,
  });

  // The change is drawn before the clock starts, and the compositor is between frames.
  const changed = { before: () => client.ok("key_press", { keys: "x" }).then(() => Bun.sleep(60)) };
  const shot = await time("screenshot", {}, changed);
  report.row("screenshot, just changed", shot, {
    peer: await cua.time("get_desktop_state", {}, changed),
    timesBetter: 4,
  });
  report.row("screenshot, just changed", shot, {
    peer: await program("grim -l 0", ["grim", "-l", "0", "/dev/null"], changed),
  });
  report.row("Memory after 1080p screenshots", residentMegabytes(client.pid), { unit: "MB", atMost: 120 });

  const spot = { x: 300, y: 300 };
  const peerClick = await cua.time("click", { ...spot, scope: "desktop" });
  report.row("mouse_click", await time("mouse_click", { ...spot, window_id: foot.id }), {
    peer: peerClick,
    timesBetter: 10,
  });
  const key = await time("key_press", { keys: "a", window_id: foot.id });
  report.row("key_press", key, { peer: await cua.time("press_key", { key: "a", scope: "desktop" }), timesBetter: 5 });
  report.row("key_press", key, { peer: await program("wtype", ["wtype", "-k", "a"]) });

  const before = textOf(typed).length;
  const typing = await time("type_text", { text: TEXT, window_id: foot.id }, { runs: 18 });
  await until(() => textOf(typed).slice(before).endsWith(TEXT.repeat(20)));
  const few = { runs: 5 };
  report.row("type_text, 200 exact characters", typing, {
    peer: await cua.time("type_text", { text: TEXT, scope: "desktop" }, few),
    timesBetter: 10,
  });
  report.row("type_text, 200 exact characters", typing, { peer: await program("wtype", ["wtype", TEXT], few) });

  // The runtime's collector tidies up for a few seconds after any work.
  await Bun.sleep(IDLE_MS);
  const used = cpuMilliseconds(client.pid);
  await Bun.sleep(IDLE_MS);
  report.row("Processor time in 5 idle seconds", cpuMilliseconds(client.pid) - used, { atMost: 10 });
  report.row("tools/list", JSON.stringify(await client.client.listTools()).length / 1000, { unit: "kB", atMost: 36 });
}
