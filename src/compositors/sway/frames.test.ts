import { expect, test } from "bun:test";
import fc from "fast-check";
import { encodeFrame, FrameReader } from "./frames";

test("frames come out whole however the stream is cut", () => {
  const frame = fc.record({ isEvent: fc.boolean(), payload: fc.string({ unit: "grapheme" }) });
  fc.assert(
    fc.property(fc.array(frame), fc.integer({ min: 1, max: 60 }), (frames, size) => {
      const stream = Buffer.concat(
        frames.map(({ isEvent, payload }) => encodeFrame(isEvent ? 0x80000003 : 4, payload)),
      );
      const reader = new FrameReader();
      const read = [];
      for (let at = 0; at < stream.length; at += size) read.push(...reader.read(stream.subarray(at, at + size)));
      expect(read).toEqual(frames);
    }),
    { seed: 1 },
  );
});

test("noise and an absurd length are refused at once", () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 14 }), (noise) => new FrameReader().read(Buffer.from(noise)) === undefined),
    { seed: 2 },
  );
  expect(new FrameReader().read(encodeFrame(4, "").fill(0xff, 6, 10))).toBeUndefined();
});
