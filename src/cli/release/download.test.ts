import { expect, test } from "bun:test";
import { download } from "./download";

const serve = (respond) => Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: respond });

test("gives up on a server that falls silent", async () => {
  using server = serve(() => new Response(new ReadableStream({ start: (body) => body.enqueue("a") })));
  await expect(download(server.url.href, { maxBytes: 10, stallMs: 50 })).rejects.toThrow("sent nothing for 0.05 s");
});

test("stops at the limit when no length is announced", async () => {
  using server = serve(() => new Response(new ReadableStream({ start: (body) => body.enqueue("abc") })));
  await expect(download(server.url.href, { maxBytes: 2, stallMs: 60_000 })).rejects.toThrow("larger than 2 bytes");
});

test("keeps an archive packed, even if the server labels it as an encoding", async () => {
  const archive = Bun.gzipSync("content");
  using server = serve(() => new Response(archive, { headers: { "Content-Encoding": "gzip" } }));
  expect(await download(server.url.href, { maxBytes: 100, stallMs: 60_000 })).toEqual(Buffer.from(archive));
});
