import { parseArgs } from "node:util";
import { Failure, quoted } from "../base/failure";
import { type Command, type Flag, flagsOf, Given, HELP_FLAG, VERSION_FLAG } from "./command";
import { COMMANDS, listedCommands, SERVER } from "./commands";

export class UsageError extends Failure {
  constructor(problem: string, command: Command) {
    super(`${problem}\nTry: ${["umbriel-mcp", command.name, "--help"].filter(Boolean).join(" ")}`);
  }
}

export type Request = "version" | { help: Command } | { command: Command; given: Given };

export function parseCommandLine(argv: string[]): Request {
  const { tokens, positionals } = parseArgs({ args: argv, options: knownFlags(), strict: false, tokens: true });
  const [name, ...operands] = positionals;
  if (name === "help") return { help: commandNamed(operands[0]) };
  const command = commandNamed(name);
  const options = tokens.filter((token) => token.kind === "option");
  if (options.some((option) => option.name === HELP_FLAG.name)) return { help: command };

  const values = new Map<string, string[]>();
  for (const { name, rawName, value } of options) {
    const flag = flagsOf(command).find((known) => known.name === name);
    if (!flag) throw new UsageError(`unknown option ${quoted(rawName)}.`, command);
    // Otherwise a second --profile could quietly widen the first.
    if (values.has(name) && flag.value) throw new UsageError(`${rawName} is given twice.`, command);
    values.set(name, valuesOf(flag, value, command));
  }
  if (values.has(VERSION_FLAG.name)) return "version";
  checkOperands(command, operands);
  return { command, given: new Given(values, operands) };
}

/** The flags of all commands, so that they may stand on either side of the command's name. */
function knownFlags(): Record<string, { type: "string" | "boolean"; short?: string }> {
  return Object.fromEntries(
    [SERVER, ...COMMANDS]
      .flatMap(flagsOf)
      .map(({ name, short, value }) => [name, { type: value ? "string" : "boolean", ...(short && { short }) }]),
  );
}

function commandNamed(name: string | undefined): Command {
  const command = name === undefined ? SERVER : COMMANDS.find((known) => known.name === name);
  if (command) return command;
  const names = listedCommands().map((known) => known.name);
  throw new UsageError(`unknown command ${quoted(name ?? "")}. The commands are ${names.join(", ")}.`, SERVER);
}

function valuesOf(flag: Flag, text: string | undefined, command: Command): string[] {
  const name = `--${flag.name}`;
  if (text === undefined) {
    if (flag.value) throw new UsageError(`${name} needs a value.`, command);
    return [];
  }
  if (!flag.value) throw new UsageError(`${name} takes no value.`, command);
  if (flag.range) {
    const [least, most] = flag.range;
    if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most) {
      throw new UsageError(`${name} must be a whole number from ${least} to ${most}, not ${quoted(text)}.`, command);
    }
  }
  const values = flag.list ? text.split(",").map((part) => part.trim()) : [text];
  for (const value of values) checkChoice(name, flag.choices, value, command);
  return values;
}

function checkOperands(command: Command, given: string[]): void {
  const operands = command.operands ?? [];
  const extra = given[operands.length];
  if (extra !== undefined) throw new UsageError(`unexpected argument ${quoted(extra)}.`, command);
  for (const [index, { name, choices, optional }] of operands.entries()) {
    const value = given[index];
    if (value !== undefined) checkChoice(name, choices, value, command);
    else if (!optional) throw new UsageError(`${name} is missing${choices ? `: ${choices.join(", ")}` : ""}.`, command);
  }
}

function checkChoice(name: string, choices: readonly string[] | undefined, value: string, command: Command): void {
  if (!choices || choices.includes(value)) return;
  throw new UsageError(`${name} must be one of ${choices.join(", ")}, not ${quoted(value)}.`, command);
}
