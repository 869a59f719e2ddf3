import { Failure, messageOf, quoted } from "../base/failure";
import type { Options } from "../base/options";
import type { Answer, Question, Reply, Result } from "../base/reply";
import { Semaphore } from "../base/semaphore";
import { onShutdown } from "../base/shutdown";
import { restoreConfigHome } from "../desktop/environment";
import { isPaused } from "../desktop/pause";
import { forgetPointer } from "../desktop/pointing";
import { Session } from "../desktop/session";
import { asOurActivity, lockAgainstOtherServers, stopOnTakeover } from "../desktop/sharing";
import { listedTools } from "../tools";
import { type Call, requireProfile, type Step, type Tool } from "../tools/tool";
import { parseArguments } from "./arguments";
import { type ListedTool, listing } from "./listing";

const PAUSE_CHECK_MS = 10;
const PAUSED =
  "the user has paused all actions. Looking still works; only the user can resume, with `umbriel-mcp resume`.";

/** The transport's side of one call. */
export interface Caller {
  signal?: AbortSignal;
  /** Shows the user a dialog. Absent when the client has none. */
  ask?(question: Question, signal: AbortSignal): Promise<Answer | undefined>;
}

/** One call in progress, with the steps that it runs. */
interface Run {
  caller: Caller;
  controller: AbortController;
  hasTurn: boolean;
}

/** The one path of every call: validate, profile, guards, run. */
export class Dispatcher {
  private readonly tools: ReadonlyMap<string, Tool>;
  private readonly session: Session;
  private readonly turns = new Semaphore();
  private readonly running = new Map<Run, Promise<unknown>>();
  private openDialogs = 0;

  constructor(private readonly options: Options) {
    restoreConfigHome();
    this.tools = new Map(listedTools(options).map((tool) => [tool.name, tool]));
    this.session = new Session(options.desktop);
    onShutdown(() => this.session[Symbol.asyncDispose]());
    onShutdown(() => this.stopAll());
  }

  list(): ListedTool[] {
    return [...this.tools.values()].map(listing);
  }

  /** Never rejects: a failure is a result. */
  async call(name: string, input: unknown, caller: Caller = {}): Promise<Result> {
    const run: Run = { caller, controller: new AbortController(), hasTurn: false };
    const cancel = (): void => run.controller.abort(new Failure("Stopped: the call was cancelled."));
    if (caller.signal?.aborted) cancel();
    caller.signal?.addEventListener("abort", cancel);
    const result = Promise.try(() => this.prepare(run, name, input).run()).catch(failed);
    this.running.set(run, result);
    return result.finally(() => this.running.delete(run));
  }

  /** Resolves once the calls now running have ended. */
  async finished(): Promise<void> {
    await Promise.all(this.running.values());
  }

  private stopAll(): Promise<void> {
    for (const { controller } of this.running.keys()) controller.abort(new Failure("Stopped: the server is exiting."));
    return this.finished();
  }

  private prepare(run: Run, name: string, input: unknown): Step {
    const tool = this.tools.get(name);
    if (!tool) throw new Failure(`There is no tool ${quoted(name)}. Tools: ${[...this.tools.keys()].join(", ")}.`);
    const parsed = parseArguments(tool, input);
    requireProfile(this.options, tool.profile, tool.name);
    tool.check?.(parsed);
    const call: Call = {
      options: this.options,
      signal: run.controller.signal,
      desktop: (which) => this.session.desktop(which),
      environment: () => this.session.environment(),
      useDesktop: (which) => this.turns.run(() => this.session.use(which)),
      prepare: (stepName, stepInput) => this.prepare(run, stepName, stepInput),
    };
    return { tool, run: () => this.complete(run, tool, () => tool.run(parsed, call)) };
  }

  private async complete(run: Run, tool: Tool, work: () => Reply | Promise<Reply>): Promise<Result> {
    const reply = await this.guarded(run, tool, work);
    if (typeof reply === "string") return { text: reply };
    if ("text" in reply) return reply;
    if (!run.caller.ask) return this.complete(run, tool, () => reply.withoutDialog());
    this.openDialogs++;
    let answer: Answer | undefined;
    try {
      // Input that is already under way must end first, or it could land in the dialog.
      if (!run.hasTurn) await this.turns.run(async () => {});
      answer = await run.caller.ask(reply, run.controller.signal);
    } finally {
      this.openDialogs--;
    }
    return this.complete(run, tool, () => reply.answered(answer));
  }

  private async guarded(run: Run, tool: Tool, work: () => Reply | Promise<Reply>): Promise<Reply> {
    const { controller } = run;
    controller.signal.throwIfAborted();
    if (tool.effect === "read" || tool.whilePaused) return work();
    if (isPaused()) throw new Failure(`Refused, and nothing was done: ${PAUSED}`);
    const pauseCheck = setInterval(
      () => isPaused() && controller.abort(new Failure(`Stopped: ${PAUSED}`)),
      PAUSE_CHECK_MS,
    );
    try {
      if (tool.effect === "change") return await work();
      return await (run.hasTurn ? this.asStep(tool, work) : this.inTurn(run, tool, work));
    } finally {
      clearInterval(pauseCheck);
    }
  }

  private inTurn(run: Run, tool: Tool, work: () => Reply | Promise<Reply>): Promise<Reply> {
    return this.turns.run(async () => {
      run.controller.signal.throwIfAborted();
      const desktop = await this.session.desktop();
      using _lock = await lockAgainstOtherServers(desktop, run.controller.signal);
      if (this.openDialogs > 0) {
        throw new Failure(
          `Refused: a dialog is waiting for the user's answer, so ${tool.name} did nothing. Wait for it.`,
        );
      }
      using _watch = tool.effect === "input" ? stopOnTakeover(desktop, run.controller) : undefined;
      if (tool.effect === "control") forgetPointer(desktop);
      run.hasTurn = true;
      try {
        return await work();
      } finally {
        run.hasTurn = false;
      }
    });
  }

  /** A step of a batch, which holds the turn already. */
  private async asStep(tool: Tool, work: () => Reply | Promise<Reply>): Promise<Reply> {
    if (tool.effect === "input") return work();
    const desktop = await this.session.desktop();
    forgetPointer(desktop);
    // Moving the focus may move the pointer, which is not the person taking over.
    return asOurActivity(desktop, work);
  }
}

function failed(error: unknown): Result {
  if (error instanceof Failure) return { text: error.message, isError: true };
  console.error(error);
  return { text: `Unexpected error: ${messageOf(error)}. Check the desktop before trying again.`, isError: true };
}
