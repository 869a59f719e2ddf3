import { Failure } from "../base/failure";
import { findProgram } from "../base/program";
import { valueAt } from "../config/toml";
import { helpOf, runHarness } from "./harness/command";
import { commandLineOf, type Entry, entriesIn, runsUs } from "./harness/entries";
import { ENTRY, type Harness, harnesses, type Launch } from "./harness/harnesses";
import type { HarnessName } from "./harness/names";
import { installExtension } from "./harness/pi-extension";
import { harnessCommand, invokedPath, PROGRAM } from "./installation";

export async function install(name: HarnessName, args: string[], withExtension: boolean): Promise<number> {
  console.log(await register(harnesses()[name], { command: harnessCommand(), args }));
  if (name === "pi" && withExtension) console.log(installExtension());
  return 0;
}

async function register(harness: Harness, launch: Launch): Promise<string> {
  const { title, cli } = harness;
  const wanted = harness.entry?.(launch) ?? { ...launch };
  const installed = cli && findProgram(cli.program);
  if (cli && !installed && !cli.optional) {
    throw new Failure(`${title}'s command, ${cli.program}, is not on PATH. Install ${title}, then run this again.`);
  }
  const add = installed && (await cli.add(launch, (...words) => helpOf([cli.program, ...words])));
  if (!add) return textToPaste(harness, wanted);

  const entries = entriesOf(harness);
  const foreign = entries.find(({ value }) => !runsUs(value));
  if (foreign) {
    throw new Failure(
      `${foreign.file} already has a server named ${ENTRY}, which runs something else ` +
        `(${commandLineOf(foreign.value).join(" ") || "no command"}). Rename or remove it, then run this again.`,
    );
  }
  const commandLine = [launch.command, ...launch.args].join(" ");
  // Adding again would drop whatever the user has put in the entry since.
  if (entries.length > 0 && !harness.hasEditions && entries.every((entry) => holds(entry, wanted))) {
    return `${title} already runs "${commandLine}" as ${ENTRY}.`;
  }
  for (const { file, value } of entries) console.log(`Until now, ${file} had: ${JSON.stringify(value)}`);
  if (entries.length > 0 && cli.remove) await runHarness([cli.program, ...cli.remove]);
  await runHarness([cli.program, ...add]);
  // A harness writes one file but merges several, so an old entry with a wider profile could still be the one in force.
  const stale = harness.hasEditions ? undefined : entriesOf(harness).find((entry) => !holds(entry, wanted));
  if (stale) {
    throw new Failure(
      `${title} took the new entry, but ${stale.path.join(".")} in ${stale.file} still runs ` +
        `"${commandLineOf(stale.value).join(" ")}", and may win over it. Remove that one, then run this again.`,
    );
  }
  return `Registered "${commandLine}" with ${title} as ${ENTRY}. Restart ${title} to use it.`;
}

function entriesOf(harness: Harness): Entry[] {
  return harness.files.flatMap((file) => entriesIn(file, harness));
}

function holds({ value }: Entry, wanted: Record<string, unknown>): boolean {
  // Harnesses leave out an empty list of arguments.
  return Object.entries(wanted).every(([key, part]) => Bun.deepEquals(valueAt(value, [key]) ?? [], part));
}

function textToPaste({ title, files, tables }: Harness, entry: unknown): string {
  const config = [...tables[0], ENTRY].reduceRight((inner, key) => ({ [key]: inner }), entry);
  const hint =
    harnessCommand() === PROGRAM ? ` If it cannot find ${PROGRAM}, use the full path, ${invokedPath()}.` : "";
  return `Merge this into ${files[0]}:\n\n${JSON.stringify(config, null, 2)}\n\nThen restart ${title}.${hint}`;
}
