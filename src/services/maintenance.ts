import { existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { Failure, messageOf } from "../base/failure";
import { isRunning } from "../base/processes";
import { shellCommand } from "../base/program";
import { type Result, verdict } from "../base/reply";
import { onShutdown } from "../base/shutdown";
import type { Desktop } from "../desktop/desktop";
import { terminalArgv } from "../desktop/windows/terminal";
import { type Change, readUntil } from "./change";
import { Omarchy } from "./omarchy";
import { checkPackageNames, outstanding, type PackageAction, packageCommands, pendingUpdates } from "./packages";
import { Absent, type Context } from "./service";

export interface PackageRequest {
  action: PackageAction;
  packages?: string[];
  wait_seconds?: number;
}

type JobState = "opening" | "running" | "never opened" | "closed" | { exitCode: number };

const WAIT_SECONDS = 30;
const OPEN_MS = 15_000;

/**
 * Commands in a terminal that the compositor starts, so that our exit cannot break off an upgrade. Being no children
 * of ours, they report through a file: their process id, then their exit code.
 */
class TerminalJob {
  private readonly stopWaiting = onShutdown(() => this.forget());
  private readonly began = performance.now();
  /** Kept for a second caller that waits on it, since the first removes the file. */
  private last: JobState | undefined;

  constructor(
    readonly request: string,
    private readonly report: string,
  ) {}

  async open(commands: string[][], desktop: Desktop): Promise<void> {
    const work = commands.map(shellCommand).join(" && ");
    const script = `echo $$ >"$0"; ${work}; code=$?; [ ! -e "$0" ] || echo $code >>"$0"; echo "Ended with code $code."`;
    const command = ["sh", "-c", `printf '%s\\n' "$1"; ${script}`, this.report, `umbriel-mcp: ${this.request}`];
    await desktop.spawn(
      shellCommand(terminalArgv(desktop.env, { appId: "umbriel.mcp.packages", cwd: homedir(), command })),
    );
  }

  state(): JobState {
    if (this.last) return this.last;
    const read = (): number[] =>
      existsSync(this.report) ? (readFileSync(this.report, "utf8").match(/\d+/g) ?? []).map(Number) : [];
    const [pid] = read();
    if (pid === undefined) return performance.now() - this.began < OPEN_MS ? "opening" : "never opened";
    // In this order, an exit between the two cannot be taken for a closed terminal.
    const alive = isRunning(pid);
    const [, exitCode] = read();
    if (exitCode !== undefined) return { exitCode };
    return alive ? "running" : "closed";
  }

  forget(): void {
    this.last = this.state();
    this.stopWaiting();
    rmSync(this.report, { force: true });
    if (job === this) job = undefined;
  }
}

let job: TerminalJob | undefined;

function requestText({ action, packages = [] }: PackageRequest): string {
  return [action, ...packages].join(" ");
}

/** The terminal that was opened for this very request, if its end is still to be reported. */
export function jobFor(request: PackageRequest): TerminalJob | undefined {
  return job?.request === requestText(request) ? job : undefined;
}

/** What would be run for a request, which is checked. Nothing when the packages are already as wanted. */
export async function plannedCommands(
  { action, packages = [] }: PackageRequest,
  context: Context,
): Promise<string[][]> {
  if ((action === "update") !== (packages.length === 0)) {
    throw new Failure("Nothing was done: install and remove take packages, and update takes none.");
  }
  checkPackageNames(packages);
  if (action === "update") return packageCommands(action, [], context);
  const names = await outstanding(action, packages, context);
  return names.length > 0 ? packageCommands(action, names, context) : [];
}

export async function startJob(request: PackageRequest, commands: string[][], desktop: Desktop): Promise<TerminalJob> {
  const earlier = job?.state();
  if (earlier === "opening" || earlier === "running") {
    throw new Failure(`Nothing was done: "${job?.request}" is still running in its terminal.`);
  }
  job?.forget();
  const report = `${desktop.env.XDG_RUNTIME_DIR}/umbriel-mcp-job-${crypto.randomUUID()}`;
  const started = new TerminalJob(requestText(request), report);
  job = started;
  await started.open(commands, desktop).catch((error) => {
    started.forget();
    throw error;
  });
  return started;
}

/** Waits for the terminal, then asks the package manager how things stand. */
export async function jobVerdict(terminal: TerminalJob, request: PackageRequest, context: Context): Promise<Result> {
  const { action, packages = [], wait_seconds: seconds = WAIT_SECONDS } = request;
  const state = async (): Promise<JobState> => terminal.state();
  await readUntil(state, (now) => now !== "opening", OPEN_MS, context.signal);
  const end = await readUntil(state, (now) => now !== "running", seconds * 1000, context.signal);
  if (end === "running") {
    const hint = "Tell the user, then repeat this call to keep waiting: it opens no second terminal.";
    return verdict(
      "not_confirmed",
      `${requestText(request)} is running in a terminal, which may ask for a password. ${hint}`,
    );
  }
  terminal.forget();
  if (end === "opening" || end === "never opened")
    return verdict("not_confirmed", "no terminal started the command. Check with list_windows.");
  const how = end === "closed" ? "Its terminal was closed early." : `The command ended with exit code ${end.exitCode}.`;
  const left = await (action === "update" ? pendingUpdates(context) : outstanding(action, packages, context)).catch(
    messageOf,
  );
  if (typeof left === "string") return verdict("not_confirmed", `${how} The outcome cannot be read back: ${left}`);
  const done = { install: "installed", remove: "removed", update: "updated" }[action];
  if (left.length > 0)
    return verdict(
      "not_confirmed",
      `not ${done}: ${left.slice(0, 20).join(", ")}. ${how} Ask the user what it showed.`,
    );
  if (action !== "update") return verdict("confirmed", `${packages.join(", ")} now ${done}.`);
  // After a failure the package lists may be old, and then an empty list proves nothing.
  return verdict(
    end !== "closed" && end.exitCode === 0 ? "confirmed" : "not_confirmed",
    `no updates are pending. ${how}`,
  );
}

export async function refreshChanges(files: string[], context: Context): Promise<Change[]> {
  const omarchy = Omarchy.find(context);
  if (!omarchy) throw new Absent("Omarchy is not installed");
  if (files.length === 0)
    throw new Failure('Nothing was done: refresh_config needs files, such as "hypr/bindings.lua".');
  return Promise.all(files.map((file) => omarchy.refresh(file)));
}
