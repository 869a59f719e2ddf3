import { type Command, type Flag, flagsOf } from "./command";
import { listedCommands, SERVER } from "./commands";

type Row = [term: string, ...lines: string[]];

export function helpText(command: Command): string {
  const operands = command.operands ?? [];
  const words = operands.map(({ name, optional }) => (optional ? `[${name}]` : name));
  const listed = command === SERVER ? listedCommands() : [];
  return [
    `${command.summary}.`,
    `Usage: ${["umbriel-mcp", command.name || "[COMMAND]", ...words, "[OPTIONS]"].join(" ")}`,
    section(
      "Commands",
      listed.map(({ name, summary }): Row => [name, summary]),
    ),
    section(
      "Arguments",
      operands.flatMap(({ name, choices }): Row[] => (choices ? [[name, choices.join(", ")]] : [])),
    ),
    section("Options", flagsOf(command).map(flagRow)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function flagRow({ name, short, value, summary, choices, range }: Flag): Row {
  const term = `${short ? `-${short},` : "   "} --${name}${value ? ` ${value}` : ""}`;
  const allowed = choices?.join(", ") ?? range?.join(" to ");
  return allowed ? [term, summary, `(${allowed})`] : [term, summary];
}

function section(title: string, rows: Row[]): string {
  if (rows.length === 0) return "";
  const width = Math.max(...rows.map(([term]) => term.length));
  const lines = rows.flatMap(([term, ...text]) =>
    text.map((line, index) => `  ${(index === 0 ? term : "").padEnd(width)}  ${line}`),
  );
  return [`${title}:`, ...lines].join("\n");
}
