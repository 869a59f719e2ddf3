import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { openFoot } from "./programs";

async function output(argv) {
  const child = Bun.spawn(argv, { stderr: "pipe" });
  const [stdout, stderr] = await Promise.all([new Response(child.stdout).bytes(), child.stderr.text()]);
  if ((await child.exited) !== 0 || stderr !== "") throw new Error(`${argv[0]}: ${stderr}`);
  return Buffer.from(stdout);
}

/** What FFmpeg finds on decoding all of a file. `colourAt(x, y)` looks at the frame `at` seconds in. */
export async function playVideo(path, at = 0) {
  const probe = ["ffprobe", "-v", "error", "-of", "json", "-count_frames", "-show_streams", "-show_format", path];
  const { streams, format } = JSON.parse(await output(probe));
  const [{ width, height, pix_fmt, nb_read_frames }] = streams;
  const pixels = await output([
    "ffmpeg",
    "-v",
    "error",
    "-i",
    path,
    "-ss",
    String(at),
    "-frames:v",
    "1",
    "-f",
    "rawvideo",
    "-pix_fmt",
    "rgb24",
    "-",
  ]);
  /** Named when each channel is nearly full or nearly empty. */
  function colourAt(x, y) {
    const start = 3 * (Math.floor(y) * width + Math.floor(x));
    const rgb = [...pixels.subarray(start, start + 3)];
    const bits = rgb.map((value) => (value > 215 ? 1 : value < 40 ? 0 : "?")).join("");
    return { 100: "red", "010": "green", "001": "blue", 111: "white" }[bits] ?? `rgb(${rgb})`;
  }
  const kinds = streams.map((stream) => stream.codec_type);
  return {
    width,
    height,
    seconds: Number(format.duration),
    frames: Number(nb_read_frames),
    pixelFormat: pix_fmt,
    kinds,
    colourAt,
  };
}

/** A blue window with a red top left corner. It turns green once the file `turnGreen` exists. */
export function openFlag(desktop, client, turnGreen = "/nonexistent") {
  const corner = String.raw`\033[?25l\033[48;2;255;0;0m        \n        \n        \033[m`;
  const script = String.raw`printf '${corner}'; until [ -e ${turnGreen} ]; do sleep 0.1; done; printf '\033]11;#00ff00\a\033[2J'; sleep 1000`;
  const options = ["--override=colors.background=0000ff", "--override=pad=0x0", "--override=csd.preferred=none"];
  return openFoot(desktop, client, script, { options });
}

/** The running processes that write to `path`: wf-recorder and what supervises it. */
export function recordersOf(path) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      if (readlinkSync(`/proc/${pid}/fd/3`) !== path) return [];
      return { pid: Number(pid), program: readFileSync(`/proc/${pid}/comm`, "utf8").trim() };
    } catch {
      return [];
    }
  });
}

export function videoPath(reply) {
  return /^File: (.*)$/m.exec(reply)[1];
}
