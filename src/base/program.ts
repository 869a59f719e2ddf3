import { withDeadline, within } from "./deadline";
import { Failure } from "./failure";

export type Environment = Record<string, string | undefined>;

export interface ProgramResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export interface ProgramOptions {
  env?: Environment;
  cwd?: string;
  input?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
}

const LEFTOVER_OUTPUT_MS = 100;

export function findProgram(name: string, env: Environment = process.env): string | undefined {
  return Bun.which(name, { PATH: env.PATH ?? "/usr/local/bin:/usr/bin:/bin" }) ?? undefined;
}

/** Runs a program with no shell, and kills it at the deadline or on cancellation. */
export async function runProgram(argv: readonly string[], options: ProgramOptions = {}): Promise<ProgramResult> {
  const { env = process.env, cwd, input, timeoutMs = 5000, signal } = options;
  const [name = "", ...args] = argv;
  const path = findProgram(name, env);
  if (!path) throw new Failure(`${name} is not installed, or is not on PATH.`);
  const stdin = input === undefined ? "ignore" : Buffer.from(input);
  const child = Bun.spawn([path, ...args], { env, cwd, stdin, stdout: "pipe", stderr: "pipe" });
  const stdout = collect(child.stdout);
  const stderr = collect(child.stderr);
  try {
    const late = `${name} did not finish within ${timeoutMs / 1000} s and was stopped.`;
    const exitCode = await withDeadline(child.exited, timeoutMs, late, signal);
    // A background child may keep the pipes open for ever.
    await within(Promise.all([stdout.ended, stderr.ended]), LEFTOVER_OUTPUT_MS);
    return { exitCode, stdout: stdout.text(), stderr: stderr.text() };
  } finally {
    child.kill("SIGKILL");
    stdout.stop();
    stderr.stop();
  }
}

function collect(stream: ReadableStream<Uint8Array>): { ended: Promise<void>; text(): string; stop(): void } {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  async function drain(): Promise<void> {
    for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(next.value);
  }
  return { ended: drain(), text: () => Buffer.concat(chunks).toString(), stop: () => void reader.cancel() };
}

/** One shell command in which every word stays one word. */
export function shellCommand(argv: readonly string[]): string {
  return argv.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
}
