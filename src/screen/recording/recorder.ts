import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import type { Subprocess } from "bun";
import { within } from "../../base/deadline";
import { installAdvice } from "../../base/distribution";
import { Failure, messageOf, quoted } from "../../base/failure";
import { type Environment, findProgram } from "../../base/program";
import { createVideo } from "./destination";
import { FRAMES_PER_SECOND, type Framing, UNDER_WAY, videoFilter } from "./framing";

export interface RecorderPlan {
  env: Environment;
  framing: Framing;
  seconds: number;
  audio: boolean;
}

/** Fedora's FFmpeg has only the second. */
const CODECS = ["libx264", "libopenh264"];
const START_MS = 20_000;
const START_CHECK_MS = 5;
const FINISH_SECONDS = 6;
/** The most that a crash of the recorder or the machine can lose. */
const FRAGMENT_SECONDS = 4;

/** Why nothing can be recorded here, with the remedy. */
export function recorderProblem(env: Environment): string | undefined {
  const packages = { "wf-recorder": "wf-recorder", setpriv: "util-linux", timeout: "coreutils" };
  const missing = Object.entries(packages).find(([program]) => !findProgram(program, env));
  return missing && `${missing[0]} is not installed: ${installAdvice(missing[1])}`;
}

function commandLine({ framing, seconds, audio }: RecorderPlan, codec: string): string[] {
  return [
    // Even if we are killed, the kernel interrupts `timeout`, which passes that on and kills a recorder that lingers.
    ...["setpriv", "--pdeathsig", "INT", "timeout", "--foreground", "--signal=INT", `--kill-after=${FINISH_SECONDS}`],
    String(seconds + START_MS / 1000),
    "wf-recorder",
    `--output=${framing.output.name}`,
    `--filter=${videoFilter(framing, seconds)}`,
    // A still screen would otherwise give no frames, and so no length.
    "--no-damage",
    // The one MP4 muxer that writes fragments unasked: wf-recorder passes no options to a muxer.
    "--muxer=ismv",
    `--codec=${codec}`,
    `--codec-param=g=${FRAGMENT_SECONDS * FRAMES_PER_SECOND}`,
    ...(audio ? ["--audio"] : []),
    // Writing to a named file, FFmpeg would hold back 256 kB, which is minutes of a still screen.
    "--file=pipe:3",
  ];
}

/** One wf-recorder process and its files. */
export class Recorder {
  private readonly process: Subprocess;
  private readonly log: string;
  /** Removes the log once its input closes, which happens even if we are killed. */
  private readonly sweeper: Subprocess<"pipe">;
  readonly path: string;

  /** Resolves once the encoder has taken the first frames. */
  static async start(plan: RecorderPlan, signal: AbortSignal, [codec = "", ...others] = CODECS): Promise<Recorder> {
    const recorder = new Recorder(plan, codec);
    try {
      await recorder.underWay(signal);
      return recorder;
    } catch (error) {
      const lastWords = await recorder.finish();
      rmSync(recorder.path, { force: true });
      signal.throwIfAborted();
      if (others.length > 0 && lastWords.includes("find the given codec")) return Recorder.start(plan, signal, others);
      throw new Failure(`Nothing is being recorded: ${messageOf(error)} It said: ${quoted(lastWords, 400)}`);
    }
  }

  private constructor(plan: RecorderPlan, codec: string) {
    const video = createVideo(new Date());
    this.path = video.path;
    this.log = video.path.replace(/mp4$/, "log");
    const log = openSync(this.log, "w");
    this.sweeper = Bun.spawn(["/bin/sh", "-c", 'read -r _; exec rm -f -- "$0"', this.log], {
      env: plan.env,
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    });
    // In its own session, since a signal meant for our terminal would kill it with the last fragment unwritten.
    this.process = Bun.spawn(commandLine(plan, codec), {
      env: plan.env,
      stdio: ["ignore", log, log, video.descriptor],
      detached: true,
    });
    closeSync(log);
    closeSync(video.descriptor);
  }

  get exited(): Promise<unknown> {
    return this.process.exited;
  }

  /** By polling: `fs.watch` drops a write that closely follows another. */
  private async underWay(signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + START_MS;
    while (!readFileSync(this.log, "utf8").includes(`${UNDER_WAY}=1`)) {
      if ((await within(this.exited, START_CHECK_MS, signal)) !== undefined)
        throw new Error("wf-recorder stopped at once.");
      if (performance.now() > deadline) {
        throw new Error(`wf-recorder got no picture within ${START_MS / 1000} s; the output may be asleep.`);
      }
    }
  }

  /** Stops it and waits for it. Resolves with its last words. */
  async finish(): Promise<string> {
    this.process.kill("SIGINT");
    await this.exited;
    const log = await Bun.file(this.log)
      .slice(-400)
      .text()
      .catch(() => "");
    this.sweeper.stdin.end();
    await this.sweeper.exited;
    return log.trim().split("\n").slice(-2).join(" ");
  }
}
