import { createInterface } from "node:readline/promises";
import { Failure, messageOf } from "../base/failure";
import type { Options } from "../base/options";
import type { Answer, Question } from "../base/reply";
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
  const { text, isError } = await new Dispatcher(options).call(tool, input, { ask });
  await Bun.write(isError ? Bun.stderr : Bun.stdout, text.endsWith("\n") ? text : `${text}\n`);
  return isError ? 1 : 0;
}

/** A confirmation code would die with this process, so a question needs a person at a terminal. */
async function ask({ message, fields }: Question, signal: AbortSignal): Promise<Answer | undefined> {
  if (!process.stdin.isTTY)
    throw new Failure(`${message}\n\nNothing was done: this needs an answer. Run it in a terminal.`);
  console.error(message);
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer: Answer = {};
  for (const [name, field] of Object.entries(fields)) {
    if (name === "allow_rest_of_session") continue;
    const choices = field.type === "boolean" ? (field.default ? "Y/n" : "y/N") : field.enum.join(", ");
    const typed = (await terminal.question(`${field.title} [${choices}] `, { signal })).trim();
    if (typed === "") answer[name] = field.default;
    else if (field.type === "boolean") answer[name] = /^y(es)?$/i.test(typed);
    else if (field.enum.includes(typed)) answer[name] = typed;
    else return undefined;
  }
  return answer;
}
