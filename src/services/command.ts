import { closeSync, fstatSync, openSync, readSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withDeadline } from "../base/deadline";
import { installAdvice, type PackageName } from "../base/distribution";
import { Failure, quoted } from "../base/failure";
import { findProgram } from "../base/program";
import { Absent, type Context } from "./service";

export interface Command {
  argv: string[];
  /** Where the program comes from. */
  package: PackageName;
  /** Exit codes that are answers, not failures. */
  answers?: number[];
  timeoutMs?: number;
  /** For work that must not be broken off: it runs on past the deadline, a cancellation and our own exit. */
  lasting?: boolean;
}

export class CommandFailure extends Failure {}

/**
 * A nameless file that takes a program's output. A pipe would not do: pw-dump flushes each of its thousands of lines,
 * which doubles its time, and the daemons that Omarchy's scripts start would die once we closed it.
 */
class Spool implements Disposable {
  readonly descriptor: number;

  constructor() {
    const path = join(tmpdir(), `umbriel-mcp-${crypto.randomUUID()}`);
    this.descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
  }

  text(): string {
    const bytes = Buffer.alloc(fstatSync(this.descriptor).size);
    readSync(this.descriptor, bytes, { position: 0 });
    return bytes.toString().trim();
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }
}

/** Runs a program with no shell and a deadline, and gives its output. */
export async function outputOf(command: Command, context: Context): Promise<string> {
  const {
    argv: [name = "", ...args],
    answers = [0],
    timeoutMs = 5000,
    lasting = false,
  } = command;
  const path = findProgram(name, context.env);
  if (!path) throw new Absent(`${name} is not installed`, `Install it: ${installAdvice(command.package)}`);
  // What is read must not be translated, but programs that a lasting one starts need the user's language.
  const env = lasting ? context.env : { ...context.env, LC_ALL: "C.UTF-8" };
  using stdout = new Spool();
  using stderr = new Spool();
  const child = Bun.spawn([path, ...args], {
    env,
    stdio: ["ignore", stdout.descriptor, stderr.descriptor],
    detached: true,
  });
  const late = `${name} did not finish within ${timeoutMs / 1000} s and ${lasting ? "is still running" : "was stopped"}.`;
  const exitCode = await withDeadline(child.exited, timeoutMs, late, context.signal).catch((error) => {
    // With its children, since many of these programs are scripts.
    if (!lasting && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
    throw error;
  });
  if (answers.includes(exitCode)) return stdout.text();
  const said = Bun.stripANSI(stderr.text() || stdout.text());
  throw new CommandFailure(`${name} failed with exit code ${exitCode}: ${quoted(said, 400)}.`);
}

export function linesOf(text: string): string[] {
  return text.split("\n").filter(Boolean);
}
