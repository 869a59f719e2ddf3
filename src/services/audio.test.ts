import { expect, test } from "bun:test";
import { parseDump } from "./audio";

const node = (id, kind, name, gain) => ({
  id,
  type: "PipeWire:Interface:Node",
  info: {
    props: { "media.class": kind, "node.name": name },
    params: { Props: [{}, { mute: false, channelVolumes: [0, gain] }] },
  },
});

test("reads a dump in several parts, with duplex devices and numeric names, and without streams", () => {
  const first = [
    node(1, "Audio/Sink", "a", 1),
    node(2, "Stream/Output/Audio", "song", 1),
    node(3, "Audio/Duplex", 808, 0.008),
  ];
  const second = [node(1, "Audio/Sink", "a", 0.125), { id: 9, info: null }];
  const devices = parseDump([first, second].map((part) => JSON.stringify(part, null, 2)).join("\n"));
  expect(devices.map(({ direction, name, volume }) => [direction, name, volume])).toEqual([
    ["output", "a", 50],
    ["output", "808", 20],
    ["input", "808", 20],
  ]);
});
