import { afterAll, beforeAll, expect, test } from "bun:test";
import { connect, SERVER } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openRecordingFoot } from "../support/programs";
import { eventually } from "../support/until";

let desktop;
let client;
let foot;
beforeAll(async () => {
  desktop = await startDesktop();
  client = await connect(desktop.env);
  // Without data control, wl-copy and wl-paste need a keyboard on the seat.
  foot = await openRecordingFoot(desktop, client);
  await client.ok("key_press", { keys: "shift" });
});
afterAll(async () => {
  await client.close();
  await desktop.stop();
});

/** Another program takes the clipboard. */
function copy(bytes, ...flags) {
  return Bun.spawn(["wl-copy", "--foreground", ...flags], {
    env: desktop.env,
    stdin: Buffer.from(bytes),
    stderr: "ignore",
  });
}

function paste() {
  return Bun.spawn(["wl-paste", "--no-newline"], { env: desktop.env }).stdout.text();
}

test("an empty clipboard says so", async () => {
  expect(await client.fails("clipboard_read")).toContain("empty");
});

test("written text reaches an application exactly", async () => {
  const text = "Grüße 🙂 世界";
  expect(await client.ok("clipboard_write", { text })).toBe(
    "confirmed: the clipboard held nothing, and now holds 10 characters.",
  );
  expect(await client.ok("clipboard_write", { text })).toStartWith("unchanged");
  await client.ok("key_press", { keys: "ctrl+shift+v", window_id: foot.id });
  await eventually(() => expect(foot.received()).toBe(text));
});

test("another program's text is read verbatim", async () => {
  const text = "\ufeffline one\r\n\tline two \n";
  copy(text, "--type", "text/plain;charset=utf-8");
  await eventually(async () => expect(await client.ok("clipboard_read")).toBe(text));
});

test("ten megabytes go both ways", async () => {
  const text = "0123456789".repeat(1_000_000);
  await client.ok("clipboard_write", { text });
  expect((await paste()) === text).toBe(true);
  expect((await client.ok("clipboard_read")) === text).toBe(true);
});

test("sizes past the limits are cut aloud or refused", async () => {
  await client.ok("clipboard_write", { text: "\n".repeat(6_000_000) });
  expect((await client.ok("clipboard_read")).slice(-100)).toContain("of 6000000 characters fit");
  expect(await client.fails("clipboard_write", { text: "x".repeat(17 * 1024 * 1024) })).toContain("the limit is");
  copy("x".repeat(17 * 1024 * 1024), "--type", "text/plain");
  await eventually(async () => expect(await client.fails("clipboard_read")).toContain("holds more than"));
});

test("what was written survives the server, even a killed one, and no pipe is held open", async () => {
  const other = await connect(desktop.env);
  await other.ok("clipboard_write", { text: "killed" });
  process.kill(other.pid, "SIGKILL");
  await other.close();
  expect(await paste()).toBe("killed");
  const call = Bun.spawn([...SERVER, "call", "clipboard_write", '{"text":"from a shell"}'], {
    env: desktop.env,
    stderr: "pipe",
  });
  expect(await Promise.all([call.stdout.text(), call.stderr.text()])).toEqual([
    expect.stringMatching(/^confirmed/),
    "",
  ]);
  expect(await paste()).toBe("from a shell");
});

test("the holder exits once its server has gone and its text is replaced", async () => {
  const holders = () =>
    Bun.spawnSync([
      "sh",
      "-c",
      `for p in $(pgrep -f 'hold-clipboar[d]'); do grep -lz ${desktop.folder} /proc/$p/environ; done`,
    ])
      .stdout.toString()
      .split("\n").length - 1;
  await eventually(() => expect(holders()).toBe(2));
  await client.ok("clipboard_write", { text: "replacement" });
  await eventually(() => expect(holders()).toBe(1));
});

test("a secret is withheld; pictures and broken text are errors", async () => {
  copy("hunter2", "--type", "x-kde-passwordManagerHint");
  await eventually(async () =>
    expect(await client.fails("clipboard_read")).toBe(
      "The clipboard holds a password manager's secret, which is withheld.",
    ),
  );
  copy("not really", "--type", "image/png");
  await eventually(async () => expect(await client.fails("clipboard_read")).toContain('no text, only "image/png"'));
  copy([0xff, 0xfe], "--type", "text/plain");
  await eventually(async () => expect(await client.fails("clipboard_read")).toContain("not valid UTF-8"));
});

test("a frozen owner times out, and other tools work meanwhile", async () => {
  const owner = copy("frozen", "--type", "text/plain");
  await eventually(async () => expect(await client.ok("clipboard_read")).toBe("frozen"));
  owner.kill("SIGSTOP");
  const reading = client.fails("clipboard_read");
  expect(await Promise.race([reading, client.json("list_windows")])).toBeArray();
  expect(await reading).toContain("may be frozen");
  expect(await client.ok("clipboard_write", { text: "thawed" })).toStartWith("confirmed");
  owner.kill("SIGKILL");
});
