import { connect, SERVER } from "../test/support/client";
import { startDesktop } from "../test/support/desktop";
import { mustRun } from "../test/support/machine";
import { openFoot, openRecordingFoot } from "../test/support/programs";
import { until } from "../test/support/until";
import { measure } from "./support";

const LAYOUTS = {
  "1080p": [{ width: 1920, height: 1080 }],
  "4K": [{ width: 3840, height: 2160, scale: 2 }],
  "three mixed-scale outputs": [
    { width: 1920, height: 1080, x: 0 },
    { width: 3840, height: 2160, x: 1920, scale: 2 },
    { width: 2560, height: 1440, x: 3840, scale: 1.25 },
  ],
};

async function screens(report, name, outputs) {
  await using desktop = await startDesktop({ outputs });
  await using client = await connect(desktop.env);
  const foot = await openFoot(desktop, client, "ls -l --color=always /usr/bin | head -n 300 | paste - - -; sleep 1000");
  const betweenFrames = { runs: 15, before: () => Bun.sleep(40) };
  const grim = () => mustRun(["grim", "-l", "0", "/dev/null"], { env: desktop.env });
  const peer = { name: "grim -l 0", value: await measure(grim, { ...betweenFrames, runs: 5 }) };
  const time = (input) => measure((run) => client.ok("screenshot", input(run)), betweenFrames);
  report.row(`screenshot, ${name}`, await time(() => ({})), { peer });
  report.row(`screenshot of a window, ${name}`, await time(() => ({ window_id: foot.id })));
  if (outputs.length > 1) return;
  report.row(
    `screenshot of a 400x300 region, ${name}`,
    await time(() => ({ region: { x: 9, y: 9, width: 400, height: 300 } })),
  );
  report.row(`screenshot with save_to, ${name}`, await time((run) => ({ save_to: `~/${run}.png` })));
}

async function input(report) {
  await using desktop = await startDesktop();
  await using client = await connect(desktop.env);
  const foot = await openRecordingFoot(desktop, client);
  const row = async (label, tool, input = {}, options = {}) =>
    report.row(label, await measure(() => client.ok(tool, input), options));
  for (const tool of ["get_active_window", "list_workspaces", "list_outputs"]) await row(tool, tool);
  await row("mouse_move", "mouse_move", { x: 50, y: 50 });
  await row("mouse_scroll", "mouse_scroll", { x: 50, y: 50 });
  await row(
    "mouse_drag, paced for drag and drop",
    "mouse_drag",
    { from_x: 50, from_y: 50, to_x: 500, to_y: 500 },
    { runs: 5 },
  );

  const chinese = String.fromCodePoint(...Array.from({ length: 2000 }, (_, index) => 0x4e00 + index));
  const texts = {
    "20 characters": "Twenty characters!!.",
    "20,000 characters": "Twenty characters!!.".repeat(1000),
    "2,000 distinct Chinese characters": chinese,
  };
  for (const [name, text] of Object.entries(texts)) {
    await row(`type_text, ${name}`, "type_text", { text }, { runs: 5, warmUps: 1 });
    await until(() => foot.received().endsWith(text.repeat(6)));
  }

  for (const [name, size] of Object.entries({ "20 bytes": 20, "10 MB": 10_000_000 })) {
    const options = { runs: size > 20 ? 5 : 30 };
    const text = (run) => String(run % 10).repeat(size);
    report.row(
      `clipboard_write, ${name}`,
      await measure((run) => client.ok("clipboard_write", { text: text(run) }), options),
    );
    const paste = () => mustRun(["wl-paste"], { env: desktop.env });
    const peer = size > 20 ? undefined : { name: "wl-paste", value: await measure(paste, options) };
    report.row(`clipboard_read, ${name}`, await measure(() => client.ok("clipboard_read"), options), { peer });
  }

  const few = { runs: 8, warmUps: 1 };
  await row("launch_app, foot", "launch_app", { command: "foot sleep 1000" }, few);
  const command = (...args) => measure(() => mustRun([...SERVER, ...args], { env: desktop.env }), few);
  report.row("`call list_windows`", await command("call", "list_windows"));
  report.row("`call screenshot`", await command("call", "screenshot"));
  report.row("`call key_press`", await command("call", "key_press", '{"keys":"a"}'));
  report.row(
    "`call --desktop private list_outputs`, start to removal",
    await command("call", "--desktop", "private", "list_outputs"),
  );
  await client.ok("use_desktop", { desktop: "private" });
  report.row(
    "use_desktop, once started",
    await measure((run) => client.ok("use_desktop", { desktop: run % 2 ? "user" : "private" })),
  );
  await pausing(report, desktop, client);
}

async function pausing(report, desktop, client) {
  const run = (name) => mustRun([...SERVER, name], { env: desktop.env });
  let typing;
  const before = async () => {
    await run("resume");
    typing = client.fails("type_text", { text: "x".repeat(100_000) });
    await Bun.sleep(100);
  };
  const stopped = await measure(() => Promise.all([run("pause"), typing]), { runs: 10, before });
  report.row("`pause`, from its start until typing has stopped", stopped, { atMost: 50 });
  report.row("`resume`", await measure(() => run("resume"), { runs: 10 }));
}

/** The everyday tools and commands, small and large. */
export default async function sizes(report) {
  for (const [name, outputs] of Object.entries(LAYOUTS)) await screens(report, name, outputs);
  await input(report);
}
