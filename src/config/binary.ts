import { mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure, quoted } from "../base/failure";
import { type Environment, findProgram, type ProgramResult, runProgram } from "../base/program";
import { parseAction, writeAction } from "../compositors/umbriel/action";
import { otherName } from "../compositors/umbriel/catalogue";
import { parseActionHelp } from "../compositors/umbriel/help";
import { startOf } from "./running";
import { Schema } from "./schema";

export interface Diagnostic {
  severity: string;
  /** `file:line:column: `, or empty. */
  place: string;
  message: string;
}

/** How a build merges included files. */
export interface Merging {
  /** Rule lists add up across files. In early builds a later list replaces an earlier one. */
  listsAdd: boolean;
  /** The keys that list included files, in the order they are merged. */
  includeKeys: string[][];
}

const REQUIRED_INCLUDES = ["include", "files"];
const OPTIONAL_INCLUDES = ["include", "optional", "files"];
export const CURRENT_MERGING: Merging = { listsAdd: true, includeKeys: [REQUIRED_INCLUDES, OPTIONAL_INCLUDES] };

// Each unknown key and clamped number draws a warning that shows whether it survived the merge.
const MERGE_PROBE = {
  "root.toml": 'include = { files = ["a.toml"], optional.files = ["b.toml"] }\n[[window_rule]]\nroot_rule = 1\n',
  "a.toml": "layout.gap = 70001\n[[window_rule]]\nincluded_rule = 1\n",
  "b.toml": "layout.gap = 70002\noptional_file = 1\n",
};

// The parser repeats the text of a number or boolean that it cannot read, which may be a secret without its quotes.
const QUOTES_A_VALUE = /^(Error while parsing (?:boolean|floating-point|\w+ integer)):.*/;

let installed: { identity: string; answers: Map<string, unknown> } | undefined;

/** The `umbriel` command. What it says of itself is remembered until the file is replaced. */
export class UmbrielBinary {
  readonly path: string;
  readonly env: Environment;
  readonly givenConfig: string | undefined;
  private readonly command: string;
  private readonly answers: Map<string, unknown>;

  constructor(
    own: Environment,
    private readonly signal: AbortSignal,
  ) {
    ({ env: this.env, givenConfig: this.givenConfig } = startOf(own));
    const found = findProgram(own.UMBRIEL_BIN || "umbriel", own);
    if (!found) throw new Failure("The config tools need the umbriel command, which is not on PATH. Nothing was done.");
    this.command = found;
    this.path = realpathSync(found);
    const { ino, ctimeMs } = statSync(this.path);
    const identity = `${this.path} ${ino} ${ctimeMs}`;
    if (installed?.identity !== identity) installed = { identity, answers: new Map() };
    this.answers = installed.answers;
  }

  async version(): Promise<string> {
    return (await this.printed("--version")).trim();
  }

  /** Undefined for a build with no schema command. */
  schema(): Promise<Schema | undefined> {
    return this.remembered("schema", async () => {
      if (!/\bschema\b/.test(await this.printed("--help"))) return undefined;
      return new Schema(await this.printed("config", "schema", "--json"));
    });
  }

  async validate(file: string): Promise<Diagnostic[]> {
    const command = /\bumbriel validate\b/.test(await this.printed("--help")) ? ["validate"] : ["config", "validate"];
    const result = await this.run([...command, "-c", file]);
    const lines = [...result.stderr.matchAll(/^(error|warning): (\/.*?:\d+(?::\d+)?: )?(.*)$/gm)];
    if (result.exitCode > (lines.length > 0 ? 1 : 0)) throw failed(command, result);
    return lines.map(([, severity = "", place = "", message = ""]) => ({
      severity,
      place,
      message: message.replace(QUOTES_A_VALUE, "$1"),
    }));
  }

  /** An action in either spelling, as this build wants it written and named. */
  async actionText(text: string): Promise<string> {
    const action = parseAction(text);
    const usages = parseActionHelp(await this.printed("msg", "--help")).map(({ usage }) => usage);
    const renamed = usages.map((usage) => usage.split(/[: ]/)[0]).find((name) => name === otherName(action.name));
    const spelling = usages.some((usage) => usage.startsWith("spawn:")) ? "colon" : "words";
    return writeAction({ ...action, name: renamed ?? action.name }, spelling);
  }

  /** Builds differ here and no command reports it, so it is tried out. */
  merging(): Promise<Merging> {
    return this.remembered("merging", async () => {
      const folder = mkdtempSync(join(tmpdir(), "umbriel-mcp-"));
      try {
        for (const [name, text] of Object.entries(MERGE_PROBE)) writeFileSync(join(folder, name), text);
        const diagnostics = await this.validate(join(folder, "root.toml"));
        const saw = (word: string): boolean => diagnostics.some(({ message }) => message.includes(word));
        const listsAdd = saw("included_rule") || !saw("root_rule");
        if (!saw("70001")) return { ...CURRENT_MERGING, listsAdd };
        return { listsAdd, includeKeys: [...(saw("optional_file") ? [OPTIONAL_INCLUDES] : []), REQUIRED_INCLUDES] };
      } finally {
        rmSync(folder, { recursive: true });
      }
    });
  }

  private printed(...words: string[]): Promise<string> {
    return this.remembered(words.join(" "), async () => {
      const result = await this.run(words);
      if (result.exitCode !== 0) throw failed(words, result);
      return result.stdout;
    });
  }

  private run(words: string[]): Promise<ProgramResult> {
    return runProgram([this.command, ...words], { env: this.env, signal: this.signal, timeoutMs: 20_000 });
  }

  private async remembered<Answer>(question: string, find: () => Promise<Answer>): Promise<Answer> {
    if (!this.answers.has(question)) this.answers.set(question, await find());
    return this.answers.get(question) as Answer;
  }
}

export function diagnosticText({ severity, place, message }: Diagnostic): string {
  return `${severity}: ${place}${message}`;
}

function failed(words: string[], { exitCode, stderr }: ProgramResult): Failure {
  return new Failure(`umbriel ${words.join(" ")} failed with exit code ${exitCode}: ${quoted(stderr.trim(), 400)}.`);
}
