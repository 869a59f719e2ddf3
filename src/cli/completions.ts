import { type Command, type Flag, flagsOf } from "./command";

export type Shell = "bash" | "zsh" | "fish";

function namesOf(commands: Command[]): string {
  return commands.map(({ name }) => name).join(" ");
}

function spellings({ name, short }: Flag): string[] {
  return [`--${name}`, ...(short ? [`-${short}`] : [])];
}

function operandChoices(command: Command): readonly string[] {
  return command.operands?.[0]?.choices ?? [];
}

/** Inside single quotes, in any of the three shells. */
function plain(summary: string): string {
  return summary.replaceAll("'", "’");
}

function bash(server: Command, commands: Command[]): string {
  const words = (command: Command): string =>
    [...operandChoices(command), ...flagsOf(command).flatMap(spellings)].join(" ");
  const valued = new Set([server, ...commands].flatMap(flagsOf).filter(({ value }) => value));
  return `_umbriel_mcp() {
  local word words='${namesOf(commands)} ${words(server)}'
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $word in
${commands.map((command) => `      ${command.name}) words='${words(command)}' && break ;;`).join("\n")}
    esac
  done
  case \${COMP_WORDS[COMP_CWORD-1]} in
${[...valued].map(({ name, choices = [] }) => `    --${name}) words='${choices.join(" ")}' ;;`).join("\n")}
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}")
}
complete -F _umbriel_mcp umbriel-mcp`;
}

function zsh(server: Command, commands: Command[]): string {
  const flagSpecs = (command: Command): string[] =>
    flagsOf(command).flatMap((flag) => {
      const choices = flag.choices?.join(" ");
      const action = choices ? (flag.list ? `_values -s , ${flag.name} ${choices}` : `(${choices})`) : " ";
      return spellings(flag).map(
        (spelling) => `'${spelling}[${plain(flag.summary)}]${flag.value ? `:${flag.value}:${action}` : ""}'`,
      );
    });
  const specs = (command: Command): string[] => [
    ...flagSpecs(command),
    ...(command.operands ?? []).map(({ name, choices }) => `':${name}:${choices ? `(${choices.join(" ")})` : " "}'`),
  ];
  const described = commands.map(({ name, summary }) => `${name}\\:"${plain(summary)}"`).join(" ");
  return `#compdef umbriel-mcp
local curcontext=$curcontext state line
_arguments -C ${flagSpecs(server).join(" ")} '1:command:((${described}))' '*::argument:->argument' && return
case $line[1] in
${commands.map((command) => `  ${command.name}) _arguments ${specs(command).join(" ")} ;;`).join("\n")}
esac`;
}

function fish(server: Command, commands: Command[]): string {
  const complete = (command: Command, rest: string): string => {
    const seen =
      command === server
        ? `not __fish_seen_subcommand_from ${namesOf(commands)}`
        : `__fish_seen_subcommand_from ${command.name}`;
    return `complete -c umbriel-mcp -f -n '${seen}' ${rest}`;
  };
  const flagLine = (command: Command, { name, short, value, choices = [], summary }: Flag): string =>
    complete(
      command,
      `-l ${name}${short ? ` -s ${short}` : ""}${value ? ` -x -a '${choices.join(" ")}'` : ""} -d '${plain(summary)}'`,
    );
  return [
    ...commands.map(({ name, summary }) => complete(server, `-a ${name} -d '${plain(summary)}'`)),
    ...commands.map((command) => complete(command, `-a '${operandChoices(command).join(" ")}'`)),
    ...[server, ...commands].flatMap((command) => flagsOf(command).map((flag) => flagLine(command, flag))),
  ].join("\n");
}

export function completions(shell: Shell, server: Command, commands: Command[]): string {
  return { bash, zsh, fish }[shell](server, commands);
}
