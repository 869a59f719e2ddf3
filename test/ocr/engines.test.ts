import { afterAll, beforeAll, expect, test } from "bun:test";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dataFolder } from "../../src/screen/ocr/languages";
import { connect, SERVER } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openBoard } from "../support/screens/board";
import { until } from "../support/until";

const ENGINES = ["system", "embedded"];

let desktop, command;

beforeAll(async () => {
  desktop = await startDesktop({ outputs: [{ width: 800, height: 400 }], compositor: "sway" });
  // A copy of the executable, away from the checkout, can rely on nothing but itself.
  command = SERVER.length === 1 ? [join(desktop.home, "umbriel-mcp")] : SERVER;
  if (command !== SERVER) copyFileSync(SERVER[0], command[0]);
  await using client = await connect(desktop.env);
  const board = await openBoard(desktop, client);
  board.show("Reading needs nothing installed\n\nGröße ändern");
  await until(async () => (await client.ok("wait_for_text", { target: "installed" })).startsWith("Found"));
});

afterAll(() => desktop?.stop());

function start(engine, env = {}) {
  return connect({ ...desktop.env, UMBRIEL_MCP_OCR: engine, ...env }, { command, cwd: desktop.home });
}

test.each(ENGINES)("the %s engine reads English, and German when asked", async (engine) => {
  await using client = await start(engine);
  expect(await client.ok("screenshot_with_ocr")).toContain('"Reading needs nothing installed"');
  expect(readFileSync(`/proc/${client.pid}/maps`, "utf8").includes("libtesseract")).toBe(engine === "system");
  expect(await client.ok("screenshot_with_ocr", { language: "deu" })).toContain('"Größe ändern"');
  expect(await client.ok("find_text_on_screen", { target: "größe", language: "deu+eng" })).toStartWith('1. "Größe"');
});

test("a missing language names its package, and a path is no language", async () => {
  await using client = await start("system");
  const search = (language) => client.fails("find_text_on_screen", { target: "x", language });
  expect(await search("eng+aze_cyrl")).toMatch(/tesseract-(ocr-aze-cyrl|data-aze_cyrl|langpack-aze_cyrl)/);
  for (const language of ["../eng", "osd", "eng+", "~eng", "eng+eng+eng+eng+eng"]) {
    expect(await search(language)).toContain("is not a Tesseract language");
  }
});

test.each(ENGINES)("damaged data is an error that the %s engine survives", async (engine) => {
  const folder = join(desktop.home, `damaged-${engine}`);
  mkdirSync(folder);
  const data = readFileSync(join(dataFolder("eng"), "eng.traineddata"));
  const damaged = {
    emp: "",
    txt: "<html>Not found</html>",
    cut: data.subarray(0, 100_000),
    end: data.subarray(0, -3000),
  };
  for (const [code, bytes] of Object.entries(damaged)) writeFileSync(join(folder, `${code}.traineddata`), bytes);
  await using client = await start(engine, { TESSDATA_PREFIX: folder });
  for (const language of Object.keys(damaged)) {
    expect(await client.fails("screenshot_with_ocr", { language })).toContain("Install that data again");
  }
  expect(await client.ok("screenshot_with_ocr")).toContain("nothing installed");
});
