import * as v from "valibot";
import { quoted } from "../base/failure";
import { centre } from "../base/geometry";
import { click } from "../desktop/pointing";
import { handsFor } from "./input";
import { count, described, name } from "./schemas";
import { areaInput, screenshotInput, takeScreenshot } from "./screenshot";
import { defineTool, type Tool } from "./tool";

const language = v.optional(described(name, "Tesseract code, default eng"));
const searchInput = { target: name, ...areaInput, language };
const occurrence = v.pipe(
  count,
  v.check((value) => value > 0, "counts from 1"),
);

export const textTools: Tool[] = [
  defineTool({
    name: "screenshot_with_ocr",
    description: "A screenshot and its recognised text.",
    profile: "read-only",
    effect: "read",
    input: { ...screenshotInput, language },
    async run({ language, ...input }, call) {
      const { readText } = await import("../screen/ocr/read");
      const { transcript } = await import("../screen/ocr/report");
      const { signal } = call;
      return takeScreenshot(input, call, async ({ picture }) =>
        transcript(await readText(picture, { language, signal })),
      );
    },
  }),
  defineTool({
    name: "find_text_on_screen",
    description: "Screen points of a word or one-line phrase, by OCR, in any case. Whole words come first.",
    profile: "read-only",
    effect: "read",
    input: searchInput,
    async run(input, call) {
      const { findOnScreen } = await import("../screen/ocr/search");
      return findOnScreen(await call.desktop(), { ...input, signal: call.signal });
    },
  }),
  defineTool({
    name: "click_text",
    description: "Find text by OCR and click it. Equally good matches are listed, not clicked.",
    profile: "no-exec",
    effect: "input",
    input: { ...searchInput, occurrence: v.optional(described(occurrence, "Which listed match, from 1")) },
    async run({ occurrence, ...input }, call) {
      const { locateText } = await import("../screen/ocr/search");
      const hands = await handsFor(call);
      const { match, window } = await locateText(hands.desktop, { ...input, signal: call.signal }, occurrence);
      return `Found ${quoted(match.text)}. ${await click(hands, { point: centre(match.box), window })}`;
    },
  }),
  defineTool({
    name: "wait_for_text",
    description: "Wait until text appears, and give its screen points.",
    profile: "read-only",
    effect: "read",
    input: { ...searchInput, timeout_ms: v.optional(described(count, "At most 30000"), 10_000) },
    async run({ timeout_ms, ...input }, call) {
      const { waitForText } = await import("../screen/ocr/search");
      return waitForText(await call.desktop(), { ...input, signal: call.signal }, Math.min(timeout_ms, 30_000));
    },
  }),
];
