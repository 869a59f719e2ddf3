import { existsSync, rmSync } from "node:fs";
import { within } from "../../base/deadline";
import { Failure, messageOf, quoted } from "../../base/failure";
import { type Result, verdict } from "../../base/reply";
import { Semaphore } from "../../base/semaphore";
import { onShutdown } from "../../base/shutdown";
import type { Desktop } from "../../desktop/desktop";
import type { Connection } from "../../wayland/connection";
import { currentOutputs } from "../../wayland/outputs";
import { frame } from "./framing";
import { Recorder, recorderProblem } from "./recorder";
import { inspectVideo } from "./video-file";

export interface RecordingRequest {
  output?: string;
  window_id?: string;
  audio?: boolean;
  duration_seconds?: number;
}

interface Ending {
  /** In words that follow "it ended". */
  cause: string;
  isFault?: boolean;
}

interface Recording {
  path: string;
  end(ending: Ending): void;
  report: Promise<Result>;
  ending?: Ending;
}

const DEFAULT_SECONDS = 30;
/** Lets the encoder take the frames that it has queued. Those past the limit are dropped, but sound is not. */
const DRAIN_MS = { silent: 1000, withSound: 200 };
const OUTPUT_CHECK_MS = 500;
const STOPPED: Ending = { cause: "when stopped" };

const turns = new Semaphore();
/** Running, or ended and not yet reported. */
let latest: Recording | undefined;

export function startRecording(desktop: Desktop, request: RecordingRequest, signal: AbortSignal): Promise<Result> {
  return turns.run(async () => {
    if (latest && !latest.ending) {
      throw new Failure(`Nothing was started: ${latest.path} is still being recorded. Call stop_recording first.`);
    }
    const { audio = false, duration_seconds: seconds = DEFAULT_SECONDS } = request;
    const problem = recorderProblem(desktop.env) ?? (audio ? soundProblem(desktop) : undefined);
    if (problem) throw new Failure(`Nothing is being recorded. ${problem}`);
    const [framing, connection] = await Promise.all([frame(desktop, request), desktop.wayland()]);
    const shape = await shapeOf(connection, framing.output.name);
    const earlier = latest ? `\nThe one before: ${(await latest.report).text}` : "";
    const recording = follow(
      await Recorder.start({ env: desktop.env, framing, seconds, audio }, signal),
      seconds,
      audio,
    );
    latest = recording;
    endWithOutput(recording, connection, framing.output.name, shape);
    const end = new Date(Date.now() + seconds * 1000).toISOString().replace(/\.\d+/, "");
    return verdict(
      "confirmed",
      `recording ${framing.description}${audio ? ", with sound from the default input" : ""}.\n` +
        `File: ${recording.path}\nIt stops after ${seconds} s, at ${end}, or on stop_recording.${earlier}`,
    );
  });
}

export function stopRecording(): Promise<Result> {
  return turns.run(async () => {
    const recording = latest;
    latest = undefined;
    if (!recording) throw new Failure("No recording is running.");
    if (recording.ending) throw new Failure(`No recording is running. The last one: ${(await recording.report).text}`);
    recording.end(STOPPED);
    const { text, isError } = await recording.report;
    return verdict(isError ? "not_confirmed" : "confirmed", text);
  });
}

/** All that the recorder's buffers and crop depend on. */
async function shapeOf(connection: Connection, name: string): Promise<string> {
  const output = (await currentOutputs(connection)).find((one) => one.name === name);
  return output ? [output.mode.width, output.mode.height, output.box.width, output.transform].join() : "gone";
}

/** wf-recorder notices neither a changed output nor a dead connection: it stalls, spins or shows another area. */
function endWithOutput(recording: Recording, connection: Connection, name: string, shape: string): void {
  const fail = (cause: string): void => recording.end({ cause, isFault: true });
  const stopListening = connection.onClosed(() => fail("when the compositor went away"));
  const checks = setInterval(async () => {
    const now = await shapeOf(connection, name).catch(() => shape);
    if (now !== shape) fail(`when ${name} was turned off or changed its size or rotation`);
  }, OUTPUT_CHECK_MS);
  recording.report.finally(() => {
    stopListening();
    clearInterval(checks);
  });
}

/** Without a sound server wf-recorder carries on, recording silence or nothing at all. */
function soundProblem({ env, isPrivate }: Desktop): string | undefined {
  if (isPrivate) return "A private desktop has no sound; leave audio off.";
  if (env.PULSE_SERVER || existsSync(`${env.XDG_RUNTIME_DIR}/pulse/native`)) return undefined;
  return "Sound needs pipewire-pulse or PulseAudio, and neither is running. Start one, or leave audio off.";
}

/** Finishes the file on whichever ending comes first. */
function follow(recorder: Recorder, seconds: number, audio: boolean): Recording {
  const began = performance.now();
  const { promise: ended, resolve: end } = Promise.withResolvers<Ending>();
  const stopWaiting = onShutdown(() => {
    end(STOPPED);
    return recording.report;
  });
  recorder.exited.then(() => end({ cause: "when wf-recorder stopped by itself", isFault: true }));

  async function report(): Promise<Result> {
    const ending = (await within(ended, seconds * 1000 + (audio ? DRAIN_MS.withSound : DRAIN_MS.silent))) ?? {
      cause: "at its time limit",
    };
    recording.ending = ending;
    const expected = Math.min(seconds, (performance.now() - began) / 1000);
    const lastWords = await recorder.finish().finally(stopWaiting);
    const file = await inspectVideo(recorder.path).catch(messageOf);
    if (typeof file === "string") {
      return { text: `it ended ${ending.cause}, but its file was moved or cannot be read: ${file}`, isError: true };
    }
    if (file.seconds <= 0) {
      rmSync(recorder.path, { force: true });
      return {
        text: `it ended ${ending.cause} with no frames, so no file was kept. Log: ${quoted(lastWords, 400)}`,
        isError: true,
      };
    }
    const faults = [
      expected - file.seconds > Math.max(2, expected / 10) &&
        `It should be ${expected.toFixed(1)} s: the picture stopped early.`,
      audio && !file.hasAudio && "No sound reached it; check the default input with desktop_status.",
    ].filter(Boolean);
    const size = file.bytes < 1e6 ? `${Math.ceil(file.bytes / 1e3)} kB` : `${(file.bytes / 1e6).toFixed(1)} MB`;
    const facts = `${recorder.path} holds ${file.seconds.toFixed(1)} s (${size}); it ended ${ending.cause}.`;
    return { text: [facts, ...faults].join(" "), isError: ending.isFault || faults.length > 0 };
  }

  const recording: Recording = { path: recorder.path, end, report: report() };
  return recording;
}
