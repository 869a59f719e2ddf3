import { existsSync, lstatSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { isatty } from "node:tty";
import { Failure, messageOf } from "../base/failure";
import { findProgram, shellCommand } from "../base/program";
import { configBackups } from "../config/backups";
import { isWritable, mayWrite } from "../config/files";
import { replaceFile } from "../config/write";
import { recordingsFolder } from "../screen/recording/destination";
import { runHarness } from "./harness/command";
import { commandLineOf, type Entry, entriesIn, runsUs, withoutEntry } from "./harness/entries";
import { ENTRY, type Harness, harnesses } from "./harness/harnesses";
import { extensionPath } from "./harness/pi-extension";
import { invokedPath, thisManager } from "./installation";
import { print } from "./terminal";

interface Removal {
  what: string;
  run(): unknown;
}

class Plan {
  readonly removals: Removal[] = [];
  readonly kept: string[] = [];
  readonly problems: string[] = [];

  addEntries(harness: Harness, file: string): void {
    try {
      for (const entry of entriesIn(file, harness)) {
        const what = `${harness.title}'s ${ENTRY} entry in ${file}`;
        const reason = reasonToKeep(harness, entry);
        if (reason) this.kept.push(`${what}, ${reason}`);
        else this.removals.push({ what, run: () => removeEntry(harness, entry) });
      }
    } catch (error) {
      this.problems.push(messageOf(error));
    }
  }

  addFile(kind: string, path: string): void {
    if (existsSync(path)) this.removals.push({ what: `${kind} ${path}`, run: () => rmSync(path) });
  }

  /** Last, and only if nothing failed, so that the user can run this again. */
  addExecutable(): void {
    const path = invokedPath();
    const manager = thisManager();
    if (manager) {
      this.kept.push(`${path}, which belongs to ${manager.name}. Remove it with: ${manager.remove}`);
      return;
    }
    const isLink = lstatSync(path).isSymbolicLink();
    if (isLink) this.kept.push(`${realpathSync(path)}, which the link points to`);
    const run = (): void => {
      if (this.problems.length > 0) throw new Failure("It was kept, so that you can run this again.");
      if (!mayWrite(dirname(path))) throw new Failure(`Run: sudo rm ${shellCommand([path])}`);
      rmSync(path);
    };
    this.removals.push({ what: `${isLink ? "the link" : "the executable"} ${path}`, run });
  }

  async carryOut(): Promise<void> {
    for (const { what, run } of this.removals) {
      try {
        await run();
        console.log(`Removed ${what}`);
      } catch (error) {
        this.problems.push(`Did not remove ${what}. ${messageOf(error)}`);
      }
    }
  }
}

export async function uninstall(withoutAsking: boolean, keepBinary: boolean): Promise<number> {
  const plan = new Plan();
  for (const harness of Object.values(harnesses())) for (const file of harness.files) plan.addEntries(harness, file);
  plan.addFile("pi's approval extension", extensionPath());
  if (!keepBinary) plan.addExecutable();
  plan.kept.push(...(await configBackups(process.env)).map((path) => `the config backup ${path}`));
  if (existsSync(recordingsFolder())) plan.kept.push(`the recordings in ${recordingsFolder()}`);

  const { removals, kept, problems } = plan;
  console.log(
    list(
      "This will remove",
      removals.map(({ what }) => what),
    ) || "There is nothing to remove.",
  );
  if (kept.length > 0) console.log(list("This will keep", kept));
  if (removals.length > 0 && !withoutAsking && !agrees())
    return print([...problems, "Nothing was removed."].join("\n"));
  await plan.carryOut();
  if (problems.length > 0) throw new Failure(problems.join("\n"));
  return 0;
}

function list(title: string, items: string[]): string {
  return items.length > 0 ? [`${title}:`, ...items].join("\n  ") : "";
}

function agrees(): boolean {
  if (!isatty(0)) throw new Failure("There is no terminal to ask on, so nothing was removed. Add --yes to go ahead.");
  return /^y(es)?$/i.test(prompt("Go ahead? [y/N]")?.trim() ?? "");
}

function reasonToKeep({ cli }: Harness, { value }: Entry): string | undefined {
  if (!runsUs(value)) return `which runs something else (${commandLineOf(value)[0] ?? "no command"})`;
  // The config outlives a harness that was removed, which must not block our own removal for ever.
  if (!cli?.remove || findProgram(cli.program)) return undefined;
  return `since ${cli.program} is not on PATH. Remove it with: ${[cli.program, ...cli.remove].join(" ")}`;
}

async function removeEntry({ cli }: Harness, entry: Entry): Promise<void> {
  if (cli?.remove) return runHarness([cli.program, ...cli.remove]);
  const realPath = realpathSync(entry.file);
  if (!isWritable({ realPath })) throw new Failure("The file is read-only.");
  const text = readFileSync(realPath, "utf8");
  replaceFile(realPath, text, withoutEntry(text, entry));
}
