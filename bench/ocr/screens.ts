import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { browserScreens, footScreen, gtkScreen } from "../../test/support/screens/made";

const UHD = { width: 3840, height: 2160 };

async function inTurn(plans, make) {
  const screens = [];
  for (const plan of plans) screens.push(await make(plan));
  return screens;
}

/** Each NAME.png in the folder, with its words in NAME.json. */
function screensIn(folder) {
  return readdirSync(folder)
    .filter((file) => file.endsWith(".png"))
    .map((file) => join(folder, file.slice(0, -4)))
    .map((path) => ({ png: readFileSync(`${path}.png`), words: JSON.parse(readFileSync(`${path}.json`, "utf8")) }));
}

/** Seeds from 2000 up are for measuring only. Tune with others. */
export async function screenSets() {
  const scaled = (first, scales) => scales.map((scale, index) => ({ seed: first + index, scale }));
  const gtk = [
    { seed: 2100 },
    { seed: 2101, scale: 1.25, theme: "Adwaita:dark", font: "Inter 10" },
    { seed: 2102, scale: 2, theme: "Adwaita:dark" },
  ];
  const uhd = scaled(2010, [1.5, 2]).map((plan) => ({ ...plan, ...UHD }));
  const { BENCH_SCREENS: folder } = process.env;
  return [
    ...(folder ? [{ name: "given screens", screens: screensIn(folder), isGiven: true }] : []),
    { name: "Chromium", screens: await browserScreens(scaled(2000, [1, 1, 1, 1.25, 1.5, 2])) },
    { name: "foot", screens: await inTurn(scaled(2000, [1, 1, 1, 1, 1.5, 2]), footScreen) },
    { name: "GTK", screens: await inTurn(gtk, gtkScreen) },
    { name: "Chromium at 4K", screens: await browserScreens(uhd) },
  ];
}
