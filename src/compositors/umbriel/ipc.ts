import { Failure } from "../../base/failure";
import { type ParsedAction, type Spelling, writeAction } from "./action";
import { otherName } from "./catalogue";
import { Refusal, refused, UmbrielSocket } from "./socket";

const UNKNOWN_COMMAND = "unknown command: ";
const UNKNOWN_EVENT = "unknown subscription event: ";

/** This build lacks the action or, in the colon dialect, which cannot tell the two apart, rejects its argument. */
function unknownAction(error: unknown): boolean {
  return refused(error, "unknown action: ");
}

export function tooOld(job: string): Failure {
  return new Failure(`This build of Umbriel cannot ${job}, so that was not done. Newer builds can.`);
}

/** Speaks to any build of Umbriel. Every build says it is 0.1.0, so what one lacks is learnt from its refusals. */
export class UmbrielIpc {
  readonly socket: UmbrielSocket;
  private readonly missingQueries = new Set<string>();
  private readonly missingEvents = new Set<string>();
  private knownSpelling?: Spelling;
  private early?: boolean;

  constructor(
    path: string,
    private readonly acted: () => void,
  ) {
    this.socket = new UmbrielSocket(path);
  }

  /** Undefined when this build lacks the query. */
  async optionalQuery(cmd: string): Promise<unknown> {
    if (this.missingQueries.has(cmd)) return undefined;
    try {
      return await this.socket.request({ cmd });
    } catch (error) {
      if (!refused(error, UNKNOWN_COMMAND)) throw error;
      this.missingQueries.add(cmd);
      return undefined;
    }
  }

  /** Whether it is a build from before the `workspaces` query. */
  async isEarly(): Promise<boolean> {
    this.early ??= (await this.optionalQuery("workspaces")) === undefined;
    return this.early;
  }

  /** Subscribes to those of `events` that this build has. */
  async subscribe(events: string[], changed?: () => void): ReturnType<UmbrielSocket["subscribe"]> {
    const wanted = events.filter((event) => !this.missingEvents.has(event));
    try {
      return await this.socket.subscribe(wanted, changed);
    } catch (error) {
      const missing = wanted.find((event) => refused(error, UNKNOWN_EVENT + event));
      if (!missing) throw error;
      this.missingEvents.add(missing);
      return this.subscribe(events, changed);
    }
  }

  /** Several families' state at one instant, in one round trip. */
  async snapshot(events: string[]): Promise<Record<string, unknown>> {
    using subscription = await this.subscribe(events);
    return subscription.state;
  }

  /** Found with a request that neither dialect can carry out. */
  async spelling(): Promise<Spelling> {
    this.knownSpelling ??= await this.socket.request({ cmd: "action" }).then(
      (): Spelling => "words",
      (error): Spelling => {
        if (!(error instanceof Refusal)) throw error;
        return refused(error, UNKNOWN_COMMAND) ? "colon" : "words";
      },
    );
    return this.knownSpelling;
  }

  /** Sends an action. It is sent again, under its other name, only when Umbriel said that it knew none such. */
  async act(name: string, args: ParsedAction["args"] = {}): Promise<void> {
    try {
      await this.send({ name, args });
    } catch (error) {
      const other = otherName(name);
      if (!other || !unknownAction(error)) throw error;
      await this.send({ name: other, args });
    }
  }

  /** Like `act`, but false when this build lacks the action. */
  async tryAct(name: string, args?: ParsedAction["args"]): Promise<boolean> {
    try {
      await this.act(name, args);
      return true;
    } catch (error) {
      if (unknownAction(error)) return false;
      throw error;
    }
  }

  async repeat(name: string, times: number): Promise<void> {
    for (let done = 0; done < times; done++) await this.act(name);
  }

  async send(action: ParsedAction): Promise<void> {
    await this.socket.request(
      (await this.spelling()) === "colon"
        ? { cmd: "msg", arg: writeAction(action, "colon") }
        : { cmd: "action", action: action.name, ...action.args },
    );
    this.acted();
  }
}
