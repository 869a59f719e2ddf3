import { messageOf } from "../base/failure";
import type { Options } from "../base/options";
import { shutDownOnSignals } from "../base/shutdown";
import { Dispatcher } from "../mcp/dispatcher";

/** Runs one tool and prints its text. `-` in place of the JSON reads it from standard input. */
export async function call(options: Options, tool: string, json: string | undefined): Promise<number> {
  let input: unknown;
  try {
    input = JSON.parse(json === "-" ? await Bun.stdin.text() : (json ?? "{}"));
  } catch (error) {
    console.error(`The arguments must be one JSON object, such as '{"x": 10}'. ${messageOf(error)}`);
    return 2;
  }
  shutDownOnSignals();
  const { text, isError } = await new Dispatcher(options).call(tool, input);
  await Bun.write(isError ? Bun.stderr : Bun.stdout, text.endsWith("\n") ? text : `${text}\n`);
  return isError ? 1 : 0;
}
