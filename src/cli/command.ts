export interface Flag {
  name: string;
  short?: string;
  summary: string;
  /** What help calls its value. A flag without one is a switch. */
  value?: string;
  choices?: readonly string[];
  /** Takes several choices, joined by commas. */
  list?: boolean;
  range?: [number, number];
}

export interface Operand {
  name: string;
  choices?: readonly string[];
  optional?: boolean;
}

export interface Command {
  name: string;
  summary: string;
  operands?: Operand[];
  flags?: Flag[];
  /** Left out of help and completions. */
  internal?: boolean;
  /** Gives the exit code, or nothing when the command exits by itself. */
  run(given: Given): Promise<number | undefined>;
}

export const HELP_FLAG: Flag = { name: "help", short: "h", summary: "Show this help" };
export const VERSION_FLAG: Flag = { name: "version", short: "V", summary: "Show the version" };

export function flagsOf(command: Command): Flag[] {
  return [...(command.flags ?? []), HELP_FLAG, ...(command.name ? [] : [VERSION_FLAG])];
}

type Choosing<Choice> = Flag & { choices: readonly Choice[] };

/** The flags and operands of one command line, already checked against its command. */
export class Given {
  constructor(
    private readonly values: ReadonlyMap<string, string[]>,
    readonly operands: readonly string[],
  ) {}

  has(flag: Flag): boolean {
    return this.values.has(flag.name);
  }

  number(flag: Flag): number | undefined {
    return this.has(flag) ? Number(this.values.get(flag.name)?.[0]) : undefined;
  }

  choices<Choice extends string>(flag: Choosing<Choice>): Choice[] | undefined {
    const chosen = this.values.get(flag.name);
    const known: readonly Choice[] = flag.choices;
    return chosen && known.filter((choice) => chosen.includes(choice));
  }

  operand<Choice extends string>({ name, choices }: { name: string; choices: readonly Choice[] }): Choice {
    const choice = choices.find((known) => this.operands.includes(known));
    if (!choice) throw new Error(`${name} was not checked`);
    return choice;
  }

  /** Those of `flags` that were given, as words for another command line. */
  words(flags: Flag[]): string[] {
    return flags.flatMap(({ name, value }) => {
      const given = this.values.get(name);
      return given ? [`--${name}`, ...(value ? [given.join(",")] : [])] : [];
    });
  }

  choice<Choice extends string>(flag: Choosing<Choice>): Choice | undefined {
    return this.choices(flag)?.[0];
  }
}
