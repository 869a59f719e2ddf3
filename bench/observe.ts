import { connect } from "../test/support/client";
import { startDesktop } from "../test/support/desktop";
import { itemIn, observed, openForm, step } from "../test/support/forms";
import { openPage } from "../test/support/programs";
import { cpuMilliseconds, measure } from "./support";

const CONTROLS = 300;

async function timeObserve(report, client, what, last, targets = {}) {
  await observed(client, last);
  const full = await measure(() => client.ok("observe", { full: true }));
  report.row(`observe, ${what}`, full, { atMost: targets.full });
  report.row(`observe, ${what}, nothing changed`, await measure(() => client.ok("observe")), { atMost: targets.same });
}

export default async (report) => {
  await using desktop = await startDesktop();
  await using client = await connect(desktop.env);
  const targets = { full: 150, same: 30 };
  const last = `button "Item ${CONTROLS - 1}"`;
  for (const toolkit of ["gtk3", "gtk4"]) {
    await using _form = await openForm(desktop, client, toolkit, ["--controls", String(CONTROLS)]);
    await timeObserve(report, client, `${CONTROLS} buttons in GTK ${toolkit.at(-1)}`, last, targets);
    const { ref } = itemIn(await observed(client, last), last);
    const aim = await measure(() => client.ok("mouse_move", { ref }));
    report.row(`mouse_move to a reference among ${CONTROLS} in GTK ${toolkit.at(-1)}`, aim);
  }
  {
    await using form = await openForm(desktop, client, "gtk3");
    await timeObserve(report, client, "a small form", 'button "Save"');
    report.row("observe with image", await measure(() => client.ok("observe", { image: true })));
    const text = await observed(client, 'button "Save"');
    const { ref } = itemIn(text, 'checkbox "Subscribe"');
    report.row("mouse_click on a reference", await measure(() => client.ok("mouse_click", { ref })));
    const steps = [step("type_text", { ref: itemIn(text, 'textbox "Name"').ref, text: "a" })];
    report.row("act, one step, settle_ms 0", await measure(() => client.ok("act", { steps, settle_ms: 0 })));
    const wait = { window_id: form.id, settle_ms: 0 };
    const before = () => client.ok("type_text", { text: "ab" }).then(() => client.ok("key_press", { keys: "Home" }));
    report.row(
      "wait_for_change, already changed",
      await measure(() => client.ok("wait_for_change", wait), { before, runs: 5 }),
    );
  }
  await client.ok("wait_for_change", { timeout_ms: 1000 });
  const start = cpuMilliseconds(client.pid);
  await client.ok("wait_for_change", { timeout_ms: 5000 });
  const share = (cpuMilliseconds(client.pid) - start) / 50;
  report.row("wait_for_change on a still screen", share, { unit: "% of a core", atMost: 3 });

  const buttons = Array.from({ length: CONTROLS }, (_, index) => `<button>Item ${index}</button>`);
  await openPage(desktop, client, buttons.join(""), ["--force-renderer-accessibility"]);
  await timeObserve(report, client, `${CONTROLS} buttons in Chromium`, last, targets);
};
