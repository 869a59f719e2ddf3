import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { connect } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openBoard, pointsIn } from "../support/screens/board";
import { eventually, until } from "../support/until";

async function showAndWait(client, board, text, marker) {
  board.show(text);
  await until(async () => (await client.ok("wait_for_text", { target: marker })).startsWith("Found"));
}

/** The cell in which the click of one click_text call arrived. */
async function clickedCell(client, board, input) {
  const before = board.clicks().length;
  await client.ok("click_text", input);
  return until(() => board.clicks()[before]);
}

describe("on one output", () => {
  let desktop, client, board;

  beforeAll(async () => {
    desktop = await startDesktop({ outputs: [{ width: 1000, height: 600 }] });
    client = await connect(desktop.env);
    board = await openBoard(desktop, client);
  });

  afterAll(async () => {
    await client?.close();
    await desktop?.stop();
  });

  // A headless compositor draws the pointer into its pictures, where it would hide the word last clicked.
  const parkPointer = () => client.ok("mouse_move", { x: 900, y: 500 });

  async function show(text, marker) {
    await parkPointer();
    await showAndWait(client, board, text, marker);
  }

  /** A click that follows shows that none was still on its way. */
  async function expectNoClick(refusedInput, controlTarget) {
    const before = board.clicks().length;
    const refusal = await client.fails("click_text", refusedInput);
    await client.ok("click_text", { target: controlTarget });
    await eventually(() => expect(board.clicks().slice(before)).toEqual([{ row: 0, column: expect.any(Number) }]));
    await parkPointer();
    return refusal;
  }

  test("screenshot_with_ocr gives the image and the rows, light on dark and dark on light", async () => {
    await show("The quick brown fox\n\n\x1b[7m jumps over the dog \x1b[0m", "quick brown");
    const { text, image } = await client.call("screenshot_with_ocr", { max_width: 200 });
    expect(text).toContain('"The quick brown fox"\n"jumps over the dog"');
    expect(await new Bun.Image(image).metadata()).toMatchObject({ width: 200, format: "jpeg" });
  });

  test("a phrase is clicked in its middle, in any case and spacing", async () => {
    await show("Recent\n\nClose Window or Open File now", "Close Window");
    expect(await clickedCell(client, board, { target: " open   FILE " })).toEqual({ row: 2, column: 20 });
  });

  test("a whole word is preferred to part of one", async () => {
    await show("Bookmarks\n\n          OK then", "then");
    const { row, column } = await clickedCell(client, board, { target: "OK" });
    expect(row).toBe(2);
    expect([10, 11]).toContain(column);
  });

  test("a few letters inside a word are not clicked, and do not end a wait", async () => {
    await show("Control\n\nBookmarks", "Control");
    expect(await expectNoClick({ target: "OK" }, "Control")).toContain("only inside longer words");
    expect(await client.ok("wait_for_text", { target: "OK", timeout_ms: 0 })).toStartWith("no match");
    expect(await client.ok("find_text_on_screen", { target: "OK" })).toContain("part of a word");
  });

  test("equal matches are listed, and occurrence picks one", async () => {
    await show("Heading\n\nApply first\n\nthen Apply again", "again");
    const refusal = await expectNoClick({ target: "apply" }, "Heading");
    expect(refusal).toContain("several equally good matches");
    expect(pointsIn(refusal)).toHaveLength(2);
    expect(await expectNoClick({ target: "apply", occurrence: 3 }, "Heading")).toContain("no occurrence 3");
    expect(await clickedCell(client, board, { target: "apply", occurrence: 2 })).toEqual({ row: 4, column: 7 });
  });

  test("with no match, the nearest text is shown and nothing is clicked", async () => {
    await show("Topmost\n\nPreferences", "Topmost");
    const text = await client.ok("find_text_on_screen", { target: "Preferances" });
    expect(text).toMatch(/^no match .* Nearest text: "Preferences" at \(\d+, \d+\)/);
    expect(await expectNoClick({ target: "Preferances" }, "Topmost")).toContain("no match");
  });

  test("text that was read once is clicked where it is now, or not at all", async () => {
    await show("Before\n\nRemove file", "Before");
    await client.ok("find_text_on_screen", { target: "Remove" });
    await show("After\n\n\n\n\n      Remove file", "After");
    expect((await clickedCell(client, board, { target: "Remove" })).row).toBe(5);
    await show("Emptied", "Emptied");
    await expectNoClick({ target: "Remove" }, "Emptied");
  });

  test("a window and a region give the screen's own points, and a region hides the rest", async () => {
    await show("Outside\n\n\n\n\n            Inside", "Inside");
    const find = async (area) => pointsIn(await client.ok("find_text_on_screen", { target: "Inside", ...area }));
    const [point] = await find({});
    const region = { x: point.x - 60, y: point.y - 25, width: 200, height: 50 };
    expect(await find({ window_id: board.id })).toEqual([point]);
    expect(await find({ region })).toEqual([point]);
    expect(await client.ok("find_text_on_screen", { target: "Outside", region })).toStartWith("no match");
  });

  test("wait_for_text ends when the text appears, while other calls go on", async () => {
    await show("Building", "Building");
    let ended = false;
    const waiting = client.ok("wait_for_text", { target: "Build finished", timeout_ms: 30_000 });
    waiting.finally(() => (ended = true));
    board.print("\nStill linking");
    await until(async () => pointsIn(await client.ok("find_text_on_screen", { target: "linking" })).length === 1);
    expect(ended).toBe(false);
    board.print("\nBuild finished");
    expect(pointsIn(await waiting)).toHaveLength(1);
  });

  test("wait_for_text times out with no match, and can be cancelled", async () => {
    await show("Nothing happens", "happens");
    expect(await client.ok("wait_for_text", { target: "Ready", timeout_ms: 50 })).toMatch(/^no match .* within 50 ms/);
    await expect(
      client.call("wait_for_text", { target: "Ready" }, { signal: AbortSignal.timeout(50) }),
    ).rejects.toThrow();
    expect(pointsIn(await client.ok("find_text_on_screen", { target: "happens" }))).toHaveLength(1);
  });

  test("fifty searches at once agree", async () => {
    await show("Marker", "Marker");
    board.print("\nMany callers share one reading");
    const search = () => client.ok("wait_for_text", { target: "share one", timeout_ms: 30_000 });
    const points = (await Promise.all(Array.from({ length: 50 }, search))).map(pointsIn);
    expect(points[0]).toHaveLength(1);
    expect(points).toEqual(points.map(() => points[0]));
  });

  test("the read-only profile cannot click", async () => {
    await using reader = await connect(desktop.env, { args: ["--profile", "read-only"] });
    expect(await reader.fails("click_text", { target: "Marker" })).toContain("no-exec");
  });
});

test.each([
  { width: 1500, height: 900, scale: 1.5 },
  { width: 1200, height: 1600, scale: 2, transform: "90" },
  { width: 1000, height: 750, scale: 1.25, transform: "flipped-180", x: -800, y: -200 },
])("the click arrives on the word on an output of %j", async (output) => {
  await using desktop = await startDesktop({ outputs: [output] });
  await using client = await connect(desktop.env);
  const board = await openBoard(desktop, client);
  await showAndWait(client, board, "\n\n\n\n\n\nsome words before Earth and after", "Earth");
  expect(await clickedCell(client, board, { target: "Earth" })).toEqual({ row: 6, column: 20 });
});
