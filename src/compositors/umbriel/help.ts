import { Failure, quoted } from "../../base/failure";
import { type Environment, runProgram } from "../../base/program";
import type { ActionHelp } from "../../desktop/controls";

/** Runs an `umbriel msg` command. */
export async function umbrielMsg(words: string[], env: Environment): Promise<string> {
  const { exitCode, stdout, stderr } = await runProgram([env.UMBRIEL_BIN || "umbriel", "msg", ...words], { env });
  if (exitCode !== 0) throw new Failure(`umbriel msg failed: ${quoted(stderr.trim(), 400)}`);
  return stdout;
}

/** Reads `umbriel msg --help`. Early builds print neither groups nor descriptions. */
export function parseActionHelp(help: string): ActionHelp[] {
  const lines = help.split("\n");
  const start = lines.findIndex((line) => line.startsWith("Available actions"));
  if (start < 0) throw new Failure("`umbriel msg --help` printed no list of actions.");
  const actions: ActionHelp[] = [];
  let group = "Actions";
  for (const line of lines.slice(start + 1)) {
    const [usage, ...description] = line.trim().split(/ {2,}/);
    if (!usage) continue;
    if (line.startsWith(" ")) actions.push({ group, usage, description: description.join(" ") });
    else group = usage;
  }
  return actions;
}
