import { afterEach, beforeEach, expect, test } from "bun:test";
import { readdirSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { inspectVideo } from "../../src/screen/recording/video-file";
import { startDesktop } from "../support/desktop";
import { startLaptop } from "../support/laptop";
import { startPipewire } from "../support/laptop-services";
import { until } from "../support/until";
import { playVideo, recordersOf, videoPath } from "../support/video";

let laptop, desktop, client;
beforeEach(async () => {
  laptop = await startLaptop();
  desktop = laptop.stack.use(await startDesktop({ outputs: [{ width: 320, height: 240 }], compositor: "sway" }));
  for (const name of ["setpriv", "timeout"]) symlinkSync(Bun.which(name), join(laptop.env.PATH, name));
  const { XDG_RUNTIME_DIR, WAYLAND_DISPLAY, SWAYSOCK } = desktop.env;
  const PULSE_SERVER = `unix:${laptop.env.XDG_RUNTIME_DIR}/pulse/native`;
  client = await laptop.connect({}, { XDG_RUNTIME_DIR, WAYLAND_DISPLAY, SWAYSOCK, PULSE_SERVER });
});
afterEach(() => laptop[Symbol.asyncDispose]());

const REAL = Bun.which("wf-recorder");

async function record(input) {
  const path = videoPath(await client.ok("start_recording", input));
  await until(
    () => recordersOf(path).length === 0 && readdirSync(join(path, "..")).every((name) => name.endsWith(".mp4")),
  );
  return path;
}

test("names the package when wf-recorder is missing", async () => {
  expect(await client.fails("start_recording")).toMatch(/wf-recorder is not installed: .* wf-recorder/);
});

test("is not called started when the encoder refuses, and leaves no file", async () => {
  laptop.script("wf-recorder", `exec ${REAL} "$@" --codec=none`);
  expect(await client.fails("start_recording")).toMatch(/^Nothing is being recorded.*find the given codec/);
  expect(laptop.read("calls").match(/--codec=\w+/g)).toEqual(["--codec=libx264", "--codec=libopenh264"]);
  expect(readdirSync(join(laptop.home, "Videos/umbriel-mcp"))).toEqual([]);
});

test("records sound when asked, into the user's own videos folder", async () => {
  laptop.script("wf-recorder", `exec ${REAL} "$@"`);
  laptop.write(".config/user-dirs.dirs", 'XDG_VIDEOS_DIR="$HOME/Vidéos: 100%d"\n');
  await startPipewire(laptop, { pulse: true });
  const path = await record({ audio: true, duration_seconds: 2 });
  expect(path).toStartWith(join(laptop.home, "Vidéos: 100%d/umbriel-mcp/"));
  expect(await playVideo(path)).toMatchObject({ kinds: ["video", "audio"] });
  expect(await client.fails("stop_recording")).not.toContain("No sound");
  expect((await inspectVideo(path)).hasAudio).toBe(true);
});

test("says so when the sound that was asked for never came", async () => {
  laptop.script("wf-recorder", `exec ${REAL} "$@"`);
  await record({ audio: true, duration_seconds: 1 });
  expect(await client.fails("stop_recording")).toMatch(/No sound reached it|no frames/);
});

test("does not call a file that was moved meanwhile empty", async () => {
  laptop.script("wf-recorder", `exec ${REAL} "$@"`);
  const moved = join(laptop.home, "moved.mp4");
  renameSync(videoPath(await client.ok("start_recording")), moved);
  expect(await client.fails("stop_recording")).toContain("was moved or cannot be read");
  expect((await playVideo(moved)).frames).toBeGreaterThan(0);
});

test.each(["scale 2", "mode --custom 400x300@60Hz"])(
  "ends, keeping its picture, when the output gets %s",
  async (change) => {
    laptop.script("wf-recorder", `exec ${REAL} "$@"`);
    const path = videoPath(await client.ok("start_recording", { duration_seconds: 600 }));
    await until(async () => (await inspectVideo(path)).seconds > 0);
    Bun.spawnSync(["swaymsg", `output HEADLESS-1 ${change}`], { env: desktop.env });
    await until(() => recordersOf(path).length === 0);
    expect(await client.fails("stop_recording")).toContain("changed its size");
    expect((await playVideo(path)).frames).toBeGreaterThan(120);
  },
);

test("measures a file that is cut off or damaged anywhere without failing", async () => {
  laptop.script("wf-recorder", `exec ${REAL} "$@"`);
  const path = await record({ duration_seconds: 5 });
  const whole = await Bun.file(path).bytes();
  const place = fc.nat(statSync(path).size - 1);
  const lengths = new Set();
  const survives = async (cut, damaged, byte) => {
    writeFileSync(path, whole.subarray(0, cut));
    lengths.add(Math.round((await inspectVideo(path)).seconds));
    writeFileSync(path, whole.with(damaged, byte));
    expect((await inspectVideo(path)).bytes).toBe(whole.length);
  };
  await fc.assert(fc.asyncProperty(place, place, fc.nat(255), survives), {
    seed: 1,
    numRuns: 300,
    examples: [[whole.length, 0, 0]],
  });
  expect([...lengths].sort()).toEqual([0, 4, 5]);
});
