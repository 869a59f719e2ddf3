import { Failure, messageOf } from "./base/failure";
import { shutDown } from "./base/shutdown";
import { parseCommandLine, UsageError } from "./cli/arguments";
import { helpText } from "./cli/help";
import { print, versionLine } from "./cli/terminal";

async function main(argv: string[]): Promise<number | undefined> {
  const request = parseCommandLine(argv);
  if (request === "version") return print(versionLine());
  if ("help" in request) return print(helpText(request.help));
  return request.command.run(request.given);
}

function report(error: unknown): number {
  // The system's refusals name their file and cause. Only a bug needs its stack.
  const isExpected = error instanceof Failure || (error instanceof Error && "syscall" in error);
  console.error(isExpected ? `umbriel-mcp: ${messageOf(error)}` : error);
  return error instanceof UsageError ? 2 : 1;
}

const exitCode = await main(process.argv.slice(2)).catch(report);
if (exitCode !== undefined) await shutDown(exitCode);
