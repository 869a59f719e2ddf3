import { afterEach, expect, test } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { createConnection, createServer } from "node:net";
import fc from "fast-check";
import { Failure } from "../../base/failure";
import { Refusal, UmbrielSocket } from "./socket";

const QUERY = { cmd: "windows" };
const cleanups = [];
afterEach(() => {
  for (const cleanup of cleanups.splice(0)) cleanup();
});

function socketPath() {
  const folder = mkdtempSync("/tmp/umbriel-socket-");
  cleanups.push(() => rmSync(folder, { recursive: true }));
  return `${folder}/ipc`;
}

async function serve(answer) {
  const path = socketPath();
  const server = createServer((peer) => peer.on("error", () => {}).once("data", () => answer(peer)));
  await new Promise((resolve) => server.listen(path, resolve));
  cleanups.push(() => server.close());
  return new UmbrielSocket(path);
}

test("a reply may be cut anywhere, even inside a character", async () => {
  const bytes = Buffer.from('{"ok":["é🙂\\n"]}\n');
  let cut = 0;
  const socket = await serve((peer) => {
    peer.write(bytes.subarray(0, cut));
    setTimeout(() => peer.end(bytes.subarray(cut)), 1);
  });
  for (cut = 1; cut < bytes.length; cut++) expect(await socket.request(QUERY)).toEqual(["é🙂\n"]);
});

test("a null result is a success, and an error is a refusal", async () => {
  const replies = ['{"ok":null}\n', '{"err":"no keyboard"}\n'];
  const socket = await serve((peer) => peer.end(replies.shift()));
  expect(await socket.request(QUERY)).toBeNull();
  expect(await socket.request(QUERY).catch((error) => error)).toEqual(new Refusal("no keyboard"));
});

test("any other reply is a clear failure", async () => {
  const samples = fc.sample(fc.oneof(fc.string({ unit: "binary" }), fc.json()), { seed: 1, numRuns: 100 });
  const replies = ["", "{}\n", '{"ok":1', '{"err":1}\n', ...samples.map((sample) => `${sample}\n`)];
  const socket = await serve((peer) => peer.end(replies.pop()));
  while (replies.length > 0) expect(await socket.request(QUERY).catch((error) => error)).toBeInstanceOf(Failure);
});

test("fifty requests at once never hold more connections than the backlog", async () => {
  let open = 0;
  let most = 0;
  const socket = await serve(async (peer) => {
    most = Math.max(most, ++open);
    await Bun.sleep(1);
    open--;
    peer.end('{"ok":1}\n');
  });
  expect(await Promise.all(Array.from({ length: 50 }, () => socket.request(QUERY)))).toEqual(Array(50).fill(1));
  expect(most).toBeLessThanOrEqual(4);
});

test("a queue that other clients have filled is tried again", async () => {
  const path = socketPath();
  const server = createServer((peer) => peer.on("error", () => {}).once("data", () => peer.end('{"ok":1}\n')));
  await new Promise((resolve) => server.listen(path, resolve));
  // Nothing is accepted until this test yields, so the queue fills.
  let turnedAway = 0;
  const others = Array.from({ length: 600 }, () => createConnection(path).on("error", () => turnedAway++));
  cleanups.push(
    () => others.map((other) => other.destroy()),
    () => server.close(),
  );
  expect(await new UmbrielSocket(path).request(QUERY)).toBe(1);
  expect(turnedAway).toBeGreaterThan(0);
});

test("a frozen compositor times out, is not asked twice, and works again when it wakes", async () => {
  let asked = 0;
  const socket = await serve((peer) => ++asked > 4 && peer.end('{"ok":1}\n'));
  const errors = await Promise.all([1, 2, 3, 4].map(() => socket.request(QUERY).catch((error) => error.message)));
  expect(errors).toEqual(Array(4).fill(expect.stringContaining("may be frozen")));
  expect(await socket.request(QUERY)).toBe(1);
  expect(asked).toBe(5);
});

test("a missing socket and an oversized request are named", async () => {
  const socket = new UmbrielSocket(socketPath());
  await expect(socket.request(QUERY)).rejects.toThrow("Cannot reach Umbriel");
  await expect(socket.request({ cmd: "msg", arg: "é".repeat(33_000) })).rejects.toThrow("over 64 KiB");
});
