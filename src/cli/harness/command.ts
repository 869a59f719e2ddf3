import { homedir } from "node:os";
import { Failure } from "../../base/failure";
import { type ProgramResult, runProgram } from "../../base/program";

const TIMEOUT_MS = 60_000;

/** Runs in the home folder, out of reach of the project that the user happens to be in. */
function run(argv: string[]): Promise<ProgramResult> {
  return runProgram(argv, { cwd: homedir(), timeoutMs: TIMEOUT_MS });
}

export async function helpOf(argv: string[]): Promise<string> {
  const { stdout, stderr } = await run([...argv, "--help"]);
  return Bun.stripANSI(stdout + stderr);
}

export async function runHarness(argv: string[]): Promise<void> {
  const { exitCode, stdout, stderr } = await run(argv);
  if (exitCode !== 0)
    throw new Failure(`"${argv.join(" ")}" failed with exit code ${exitCode}:\n${(stderr + stdout).trim()}`);
}
