// biome-ignore-all lint/suspicious/noTemplateCurlyInString: shell syntax
import { expect, test } from "bun:test";
import fc from "fast-check";
import { videosFolder } from "./destination";

test.each([
  ['XDG_VIDEOS_DIR="$HOME/Vidéos"', "/home/a/Vidéos"],
  ['\uFEFFXDG_VIDEOS_DIR="${HOME}/My Films/" # mine\r\n', "/home/a/My Films"],
  ['XDG_VIDEOS_DIR="/old"\n#XDG_VIDEOS_DIR="/off"\n  XDG_VIDEOS_DIR=/new\r\n', "/new"],
  ["XDG_VIDEOS_DIR='/mnt/$HOME'", "/mnt/$HOME"],
  ['XDG_VIDEOS_DIR="$HOME/"', "/home/a/Videos"],
  ['XDG_VIDEOS_DIR="Films"', "/home/a/Videos"],
  ['XDG_VIDEOS_DIR="$HOMEWORK/x"', "/home/a/Videos"],
  ['XDG_VIDEOS_DIR=\nXDG_MUSIC_DIR="/music"', "/home/a/Videos"],
])("%j means %s", (text, folder) => {
  expect(videosFolder(text, "/home/a")).toBe(folder);
});

test("any name that xdg-user-dirs-update escapes comes back", () => {
  const name = fc.string({ minLength: 1 }).filter((text) => !/[/\n]|^\.\.?$/.test(text));
  const roundTrips = (text) =>
    videosFolder(`XDG_VIDEOS_DIR="$HOME/${text.replace(/[$`"\\]/g, "\\$&")}"`, "/h") === `/h/${text}`;
  fc.assert(fc.property(name, roundTrips), { seed: 1 });
});
