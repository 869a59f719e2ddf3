import { connect } from "../test/support/client";
import { startDesktop } from "../test/support/desktop";
import { openBoard } from "../test/support/screens/board";
import { seeded, VOCABULARY } from "../test/support/screens/content";
import { browserScreens, missedWords, saveScreen, startGallery } from "../test/support/screens/made";
import { BASELINE, missedByBaseline, runBaseline } from "./ocr/baseline";
import { screenSets } from "./ocr/screens";
import { cpuMilliseconds, measure, median, residentMegabytes } from "./support";

// BENCH_SCREENS may name a folder of more screens: NAME.png, with [{ text, x, y, width, height }] in NAME.json.

const ENGINES = { system: { timesBetter: 2.5 }, embedded: { timesBetter: 1 } };
const STILL_MS = 5000;
const KNOWN = new Set([...VOCABULARY, "usr", "conf"].map((word) => word.toLowerCase()));

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const peerOf = (value) => ({ name: BASELINE, value });

/** Runs of three letters or more that are on no generated screen. */
function falseWords(text) {
  return (text.toLowerCase().match(/[a-z]{3,}/g) ?? []).filter((word) => !KNOWN.has(word)).length;
}

async function readScreen(client, { words }) {
  const search = () => client.ok("find_text_on_screen", { target: words[0].text });
  const ms = await measure(search, { runs: 1, warmUps: 0 });
  const againMs = await measure(search, { runs: 9 });
  const [, text] = (await client.ok("screenshot_with_ocr")).split("row by row:");
  return { ms, againMs, missed: (await missedWords(client, words)).length, invented: falseWords(text) };
}

async function measureSet(report, gallery, warmUp, { name, screens, isGiven }) {
  const start = (engine) => connect({ ...gallery.env, UMBRIEL_MCP_OCR: engine });
  await using system = await start("system");
  await using embedded = await start("embedded");
  const clients = { system, embedded };
  await gallery.show(warmUp);
  for (const client of [system, embedded]) await client.ok("screenshot_with_ocr");
  const results = [];
  for (const screen of screens) {
    const { ms, words } = await runBaseline(await gallery.show(screen));
    const invented = falseWords(words.map(({ text }) => text).join(" "));
    const baseline = { ms, missed: missedByBaseline(words, screen.words).length, invented };
    results.push({ baseline, system: await readScreen(system, screen), embedded: await readScreen(embedded, screen) });
  }
  const total = sum(screens, ({ words }) => words.length);
  const all = (reader, figure) => sum(results, (result) => result[reader][figure]);
  const found = (reader) => 100 - (100 * all(reader, "missed")) / total;
  const peer = peerOf(all("baseline", "ms") / screens.length);
  report.row(`${name}: words found in place of ${total}, by ${BASELINE}`, found("baseline"), { unit: "%" });
  for (const [engine, target] of Object.entries(ENGINES)) {
    const label = `${name}, ${engine} engine`;
    report.row(`${label}: words found in place`, found(engine), { unit: "%", atLeast: 99 });
    if (!isGiven)
      report.row(`${label}: false words`, all(engine, "invented"), {
        unit: "",
        peer: peerOf(all("baseline", "invented")),
      });
    report.row(`${label}: a new screen`, all(engine, "ms") / screens.length, { peer, ...target });
    report.row(`${label}: memory`, residentMegabytes(clients[engine].pid), { unit: "MB", atMost: 300 });
  }
  report.row(`${name}: an unchanged screen`, all("system", "againMs") / screens.length, { peer, timesBetter: 40 });
}

async function measureTerminal(report) {
  await using desktop = await startDesktop({ compositor: "sway" });
  await using client = await connect(desktop.env);
  const board = await openBoard(desktop, client);
  const { words } = seeded(1000);
  const shown = async (print) => {
    await client.ok("screenshot");
    print();
    await client.ok("wait_for_change", { settle_ms: 100 });
  };
  const search = () => client.ok("find_text_on_screen", { target: "Control" });
  const printLine = (text) => board.print(`\x1b[22H\x1b[2K${text}`);
  await shown(() => board.show(`Control\n${Array.from({ length: 18 }, () => words(8, 8)).join("\n")}`));
  const path = await saveScreen(desktop, client);
  const peer = peerOf(await measure(() => runBaseline(path), { runs: 3, warmUps: 0 }));
  report.row(
    "a terminal of 150 words: the first search, which starts the engine",
    await measure(search, { runs: 1, warmUps: 0 }),
    { peer },
  );
  const changeLine = () => shown(() => printLine(words(8, 8)));
  report.row("one changed line", await measure(search, { runs: 15, before: changeLine }), { peer, timesBetter: 15 });
  const scroll = () => shown(() => board.print("\x1b[T"));
  report.row("after a scroll", await measure(search, { runs: 9, before: scroll }), { peer });
  report.row("screenshot_with_ocr, unchanged", await measure(() => client.ok("screenshot_with_ocr")), { peer });

  board.show("");
  const delays = [];
  for (let run = 0; run < 15; run++) {
    const target = `finished ${100 + run}`;
    const waiting = client.ok("wait_for_text", { target });
    await Bun.sleep(200);
    const start = performance.now();
    board.print(`\n${words(6, 6)} ${target}`);
    if (!(await waiting).startsWith("Found")) throw new Error(`wait_for_text missed ${target}`);
    delays.push(performance.now() - start);
  }
  report.row("wait_for_text, from printing a line in foot", median(delays), { atMost: 100 });
  const before = cpuMilliseconds(client.pid);
  await client.ok("wait_for_text", { target: "never shown", timeout_ms: STILL_MS });
  const share = (100 * (cpuMilliseconds(client.pid) - before)) / STILL_MS;
  report.row("wait_for_text on a still screen", share, { unit: "% of a core", atMost: 3 });
  report.row(
    "click_text, on a screen read before",
    await measure(() => client.ok("click_text", { target: "finished 114" }), {
      runs: 9,
      before: () => client.ok("mouse_move", { x: 1500, y: 900 }),
    }),
  );
}

export default async (report) => {
  const sets = await screenSets();
  {
    await using gallery = await startGallery();
    const [warmUp] = await browserScreens([{ seed: 0 }]);
    for (const set of sets) await measureSet(report, gallery, warmUp, set);
  }
  await measureTerminal(report);
};
