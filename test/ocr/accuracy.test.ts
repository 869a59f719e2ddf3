import { afterAll, beforeAll, expect, test } from "bun:test";
import { connect } from "../support/client";
import { browserScreens, footScreen, gtkScreen, missedWords, startGallery } from "../support/screens/made";

let gallery, screens;

beforeAll(async () => {
  const pages = await browserScreens([{ seed: 1 }, { seed: 5, scale: 1.5 }]);
  screens = [...pages, await footScreen({ seed: 5, scale: 2 }), await gtkScreen({ seed: 1, theme: "Adwaita:dark" })];
  gallery = await startGallery();
});

afterAll(() => gallery?.[Symbol.asyncDispose]());

test("both engines find 99% of the words in place, in Chromium, foot and GTK", async () => {
  await using system = await connect(gallery.env);
  await using embedded = await connect({ ...gallery.env, UMBRIEL_MCP_OCR: "embedded" });
  const missed = { system: [], embedded: [] };
  for (const screen of screens) {
    await gallery.show(screen);
    missed.system.push(...(await missedWords(system, screen.words)));
    missed.embedded.push(...(await missedWords(embedded, screen.words)));
  }
  const total = screens.flatMap(({ words }) => words).length;
  expect(total).toBeGreaterThan(400);
  for (const words of Object.values(missed))
    expect(words.length, JSON.stringify(words)).toBeLessThanOrEqual(total / 100);
});
