import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TRANSFORMS } from "../../src/base/geometry";
import { inspectVideo } from "../../src/screen/recording/video-file";
import { connect } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openFoot } from "../support/programs";
import { eventually, until } from "../support/until";
import { openFlag, playVideo, recordersOf, videoPath } from "../support/video";

const SMALL = { width: 640, height: 480 };

/** Records until the time limit, and plays the file. */
async function record(client, input = {}, at = 0) {
  const path = videoPath(await client.ok("start_recording", { duration_seconds: 1, ...input }));
  await until(() => !existsSync(path.replace(/mp4$/, "log")));
  return { path, ...(await playVideo(path, at)) };
}

/** Waits until a fragment has been written. Each holds four seconds. */
function fragment(path, number = 1) {
  return until(async () => (await inspectVideo(path)).seconds > number * 4 - 1);
}

describe("a still screen", () => {
  let desktop, flag;
  beforeAll(async () => {
    desktop = await startDesktop({ outputs: [SMALL] });
    await using client = await connect(desktop.env);
    flag = await openFlag(desktop, client);
    await eventually(async () => expect((await record(client)).colourAt(320, 240)).toBe("blue"));
  });
  afterAll(() => desktop.stop());

  test("gives a video of the asked length at the documented path, reported once, even when read-only", async () => {
    await using client = await connect(desktop.env, { args: ["--profile", "read-only"] });
    const video = await record(client, { duration_seconds: 2 });
    expect(dirname(video.path)).toBe(join(desktop.home, "Videos/umbriel-mcp"));
    expect(basename(video.path)).toMatch(/^recording-\d{8}-\d{6}(-\d+)?\.mp4$/);
    expect(video).toMatchObject({
      ...SMALL,
      frames: 60,
      pixelFormat: expect.stringMatching(/^yuvj?420p$/),
      kinds: ["video"],
    });
    expect(video.seconds).toBeCloseTo(2, 1);
    expect([video.colourAt(flag.x + 9, flag.y + 9), video.colourAt(320, 240)]).toEqual(["red", "blue"]);
    expect(await client.fails("stop_recording")).toMatch(/holds 2\.0 s .* at its time limit\.$/);
    expect(await client.fails("stop_recording")).toBe("No recording is running.");
    expect(await client.fails("start_recording", { audio: true })).toContain("no-exec");
  });

  test("is recorded once at a time, until stopped", async () => {
    await using client = await connect(desktop.env);
    const replies = await Promise.all([1, 2].map(() => client.call("start_recording", { duration_seconds: 600 })));
    expect(replies.map(({ isError }) => isError)).toEqual([false, true]);
    const path = videoPath(replies[0].text);
    await fragment(path);
    const [, seconds] = /^confirmed: .* holds ([\d.]+) s/.exec(await client.ok("stop_recording"));
    const video = await playVideo(path);
    expect(video.seconds).toBeGreaterThanOrEqual(4);
    expect(Math.abs(video.seconds - seconds)).toBeLessThan(0.1);
    expect(recordersOf(path)).toEqual([]);
  });

  test("has frames even when stopped at once", async () => {
    await using client = await connect(desktop.env);
    for (let round = 0; round < 5; round++) {
      const started = await client.ok("start_recording");
      await client.ok("stop_recording");
      expect((await playVideo(videoPath(started))).colourAt(320, 240)).toBe("blue");
    }
  });

  test("is finished however the server ends, and no recorder is left", async () => {
    const endings = ["end of input", "SIGTERM", "SIGHUP", "SIGKILL"].map(async (ending) => {
      await using client = await connect(desktop.env);
      const path = videoPath(await client.ok("start_recording", { duration_seconds: 600, window_id: flag.id }));
      await fragment(path);
      if (ending === "end of input") await client.close();
      else process.kill(client.pid, ending);
      await until(() => recordersOf(path).length === 0);
      // More than the first fragment: the last one was written too.
      expect((await playVideo(path)).frames).toBeGreaterThan(120);
      await until(() => !existsSync(path.replace(/mp4$/, "log")));
      return path;
    });
    expect(new Set(await Promise.all(endings)).size).toBe(4);
  });

  test("keeps what was written when the recorder itself is killed", async () => {
    await using client = await connect(desktop.env);
    const path = videoPath(await client.ok("start_recording", { duration_seconds: 600 }));
    await fragment(path);
    process.kill(recordersOf(path).find(({ program }) => program === "wf-recorder").pid, "SIGKILL");
    await until(() => !existsSync(path.replace(/mp4$/, "log")));
    expect(await client.fails("stop_recording")).toContain("wf-recorder stopped by itself");
    expect((await playVideo(path)).frames).toBeGreaterThanOrEqual(120);
  });

  test("is not recorded for a bad request", async () => {
    await using client = await connect(desktop.env);
    const files = () => readdirSync(join(desktop.home, "Videos/umbriel-mcp"));
    const before = files();
    for (const input of [
      { duration_seconds: 0 },
      { duration_seconds: 3601 },
      { window_id: "none" },
      { window_id: " " },
    ]) {
      await client.fails("start_recording", input);
    }
    expect(await client.fails("start_recording", { output: "--help" })).toMatch(/Outputs: \w/);
    expect(await client.fails("start_recording", { audio: true })).toContain("pipewire-pulse");
    expect(files()).toEqual(before);
  });
});

test("records the named output, though its size is odd, and refuses a window that is not shown", async () => {
  await using desktop = await startDesktop({ outputs: [SMALL, { width: 333, height: 251 }] });
  await using client = await connect(desktop.env);
  const { name } = (await client.json("list_outputs")).find(({ mode }) => mode.startsWith("333"));
  expect(await record(client, { output: name })).toMatchObject({ width: 332, height: 250, frames: 30 });
  const { id } = await openFoot(desktop, client);
  const { output } = (await client.json("list_windows"))[0];
  await client.ok("switch_workspace", { workspace: desktop.env.SWAYSOCK ? "9" : "2", output });
  expect(await client.fails("start_recording", { window_id: id })).toContain("not on screen");
});

test.concurrent("shows a change when it happens", async () => {
  await using desktop = await startDesktop({ outputs: [SMALL] });
  await using client = await connect(desktop.env);
  const turnGreen = join(desktop.home, "green");
  await openFlag(desktop, client, turnGreen);
  const path = videoPath(await client.ok("start_recording", { duration_seconds: 600 }));
  await fragment(path);
  writeFileSync(turnGreen, "");
  await fragment(path, 2);
  await client.ok("stop_recording");
  const colours = [await playVideo(path, 3.9), await playVideo(path, 7.9)].map((video) => video.colourAt(320, 240));
  expect(colours).toEqual(["blue", "green"]);
});

test.concurrent.each([
  ...TRANSFORMS.map((transform) => ({ width: 640, height: 400, transform })),
  { width: 801, height: 603, scale: 1.5, x: -900, y: 50 },
])("shows a window upright, at real pixels and without its neighbour, on %j", async (output) => {
  await using desktop = await startDesktop({ outputs: [output] });
  await using client = await connect(desktop.env);
  await openFoot(desktop, client);
  const { id } = await openFlag(desktop, client);
  await eventually(async () => {
    const { w, h } = (await client.json("list_windows")).find((window) => window.id === id);
    const { width, height, colourAt } = await record(client, { window_id: id });
    const scale = output.scale ?? 1;
    expect(Math.max(Math.abs(width - w * scale), Math.abs(height - h * scale))).toBeLessThanOrEqual(2);
    const corners = [
      colourAt(14, 14),
      colourAt(width - 14, 14),
      colourAt(14, height - 14),
      colourAt(width - 14, height - 14),
    ];
    expect(corners).toEqual(["red", "blue", "blue", "blue"]);
  }, 30_000);
});

test.concurrent.each(["SIGKILL", "SIGSTOP"])(
  "leaves a playable file and no recorder when the compositor gets %s",
  async (signal) => {
    await using desktop = await startDesktop({ outputs: [SMALL] });
    await using client = await connect(desktop.env);
    const path = videoPath(await client.ok("start_recording", { duration_seconds: 600 }));
    await fragment(path);
    process.kill(desktop.pid, signal);
    if (signal === "SIGKILL") await until(() => recordersOf(path).length === 0);
    expect((await client.call("stop_recording")).text).toContain(`${path} holds`);
    expect(recordersOf(path)).toEqual([]);
    expect((await playVideo(path)).frames).toBeGreaterThan(120);
  },
);
