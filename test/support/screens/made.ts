import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../client";
import { startDesktop } from "../desktop";
import { openWindow, textOf, uniqueName } from "../programs";
import { until } from "../until";
import { openBoard, pointsIn } from "./board";
import { openChromium } from "./chromium";
import { seeded } from "./content";
import { interfacePage } from "./pages";
import { terminalScreen } from "./terminal";

// A screen is `{ png, words }`, where each word has its text and its box in pixels, as its own program laid it out.

const SLACK = 3;

/** Each plan has a `seed`, and may have a `width`, a `height` and a `scale`. */
export async function browserScreens(plans) {
  using chromium = openChromium();
  const screens = [];
  for (const { seed, ...size } of plans) {
    screens.push(await chromium.render(`data:text/html;base64,${btoa(interfacePage(seed))}`, size));
  }
  return screens;
}

export function footScreen({ seed, scale = 1 }) {
  return desktopScreen(scale, async (desktop, client) => {
    const { output, options, placed } = terminalScreen(seed);
    const board = await openBoard(desktop, client, options);
    board.show(output);
    await settle(client);
    const { width, height } = await board.cellSize();
    return placed.map(({ text, row, column }) => ({
      text,
      x: board.x + column * width,
      y: board.y + row * height,
      width: text.length * width,
      height,
    }));
  });
}

export function gtkScreen({ seed, scale = 1, theme = "Adwaita", font = "Cantarell 11" }) {
  return desktopScreen(scale, async (desktop, client) => {
    const report = join(desktop.home, "words.json");
    const program = ["/usr/bin/python3", join(import.meta.dir, "gtk.py"), report, font];
    const argv = ["env", `GTK_THEME=${theme}`, ...program, ...seeded(seed).words(170, 170).split(" ")];
    const { x, y } = await openWindow(desktop, client, argv);
    await settle(client);
    const words = JSON.parse(await until(() => textOf(report)));
    return words.map((word) => ({ ...word, x: x + word.x, y: y + word.y }));
  });
}

function settle(client) {
  return until(async () => {
    await client.ok("screenshot");
    return !(await client.call("wait_for_change", { timeout_ms: 500 })).image;
  });
}

async function desktopScreen(scale, show) {
  await using desktop = await startDesktop({ outputs: [{ width: 1920, height: 1080, scale }], compositor: "sway" });
  await using client = await connect(desktop.env);
  const words = (await show(desktop, client)).map(({ text, ...box }) => ({
    text,
    ...Object.fromEntries(Object.entries(box).map(([side, units]) => [side, Math.round(units * scale)])),
  }));
  await settle(client);
  return { png: readFileSync(await saveScreen(desktop, client)), words };
}

export async function saveScreen(desktop, client) {
  const path = join(desktop.home, `${uniqueName("screen")}.png`);
  await client.ok("screenshot", { save_to: path });
  return path;
}

/** A sway desktop that shows screens pixel for pixel, as its wallpaper. */
export async function startGallery() {
  const desktop = await startDesktop({ compositor: "sway" });
  const client = await connect(desktop.env);
  let wallpaper: Bun.Subprocess | undefined;
  return {
    env: desktop.env,
    /** Returns the path of the file shown. */
    async show({ png }) {
      const path = join(desktop.home, `${uniqueName("shown")}.png`);
      await Bun.write(path, png);
      const { width, height } = await new Bun.Image(png).metadata();
      wallpaper?.kill();
      await wallpaper?.exited;
      await Bun.$`swaymsg -- output '*' mode --custom ${width}x${height}`.env(desktop.env).quiet();
      await settle(client);
      wallpaper = Bun.spawn(["swaybg", "--image", path, "--mode", "center"], { env: desktop.env, stderr: "ignore" });
      await until(async () => (await client.call("wait_for_change", { settle_ms: 100 })).image);
      return path;
    },
    async [Symbol.asyncDispose]() {
      wallpaper?.kill();
      await client.close();
      await desktop.stop();
    },
  };
}

export function isOn(word, { x, y }) {
  return (
    x >= word.x - SLACK && x <= word.x + word.width + SLACK && y >= word.y - SLACK && y <= word.y + word.height + SLACK
  );
}

/** The words for which a search of the screen gives no point on the word. */
export async function missedWords(client, words) {
  const missed = [];
  for (const [target, places] of Map.groupBy(words, ({ text }) => text)) {
    const points = pointsIn(await client.ok("find_text_on_screen", { target }));
    missed.push(...places.filter((word) => !points.some((point) => isOn(word, point))));
  }
  return missed;
}
