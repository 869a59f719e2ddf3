import type { Socket, SocketHandler } from "bun";
import * as v from "valibot";
import { errorCode, Failure, messageOf, quoted } from "../../base/failure";
import { encodeFrame, type Frame, FrameReader } from "./frames";

const REQUESTS = { command: 0, workspaces: 1, subscribe: 2, outputs: 3, tree: 4, version: 7 };
const REPLY_LIMIT_MS = 3000;

const Outcomes = v.array(v.object({ success: v.boolean(), error: v.optional(v.string()) }));

interface Pending {
  resolve(payload: string): void;
  reject(failure: Failure): void;
  timer: Timer;
}

interface Link {
  socket?: Socket<undefined>;
  unsent: Uint8Array[];
}

/** One connection to sway, opened on first use and again after a fault. sway answers in the order it was asked. */
export class SwayIpc implements Disposable {
  private link?: Link;
  private pending: Pending[] = [];

  /** `changed` hears of each event, and of the connection's end. */
  constructor(
    readonly path: string,
    private readonly changed?: () => void,
  ) {}

  /** The reply is checked, not copied, so it keeps the fields that `schema` does not name. */
  async request<Reply>(kind: keyof typeof REQUESTS, schema: v.GenericSchema<Reply>, payload = ""): Promise<Reply> {
    const text = await this.exchange(REQUESTS[kind], payload);
    try {
      const reply: unknown = JSON.parse(text);
      v.assert(schema, reply);
      return reply;
    } catch (error) {
      const reason = v.isValiError(error)
        ? v.summarize(error.issues.slice(0, 1) as [v.GenericIssue])
        : "it is not JSON";
      throw new Failure(`sway's ${kind} reply was not understood: ${quoted(reason, 300)}.`);
    }
  }

  /** sway draws the outcome of all the commands at once. */
  async run(...commands: string[]): Promise<void> {
    const outcomes = await this.request("command", Outcomes, commands.join("; "));
    const refused = outcomes.find(({ success }) => !success);
    if (refused) throw new Failure(`sway refused: ${quoted(refused.error ?? "no reason given", 300)}.`);
  }

  [Symbol.dispose](): void {
    this.drop(this.link, "The connection to sway was closed before it answered.");
  }

  private exchange(type: number, payload: string): Promise<string> {
    this.link ??= this.connect();
    const { link } = this;
    const frozen =
      `sway did not answer within ${REPLY_LIMIT_MS / 1000} s and may be frozen. ` +
      "It may still act on the request, so read the state before trying again.";
    return new Promise((resolve, reject) => {
      this.pending.push({ resolve, reject, timer: setTimeout(() => this.drop(link, frozen), REPLY_LIMIT_MS) });
      link.unsent.push(encodeFrame(type, payload));
      flush(link);
    });
  }

  private connect(): Link {
    const link: Link = { unsent: [] };
    const reader = new FrameReader();
    const lost = (reason: string): void =>
      this.drop(link, `The connection to sway at ${this.path} failed (${reason}). Is it still running?`);
    const socket: SocketHandler<undefined> = {
      open: (opened) => {
        link.socket = opened;
        opened.unref();
        if (link === this.link) flush(link);
        else opened.terminate();
      },
      data: (_, chunk) => {
        const frames = reader.read(chunk);
        if (!frames) return lost("it does not speak sway's protocol");
        for (const frame of frames) this.receive(frame);
      },
      drain: () => flush(link),
      close: () => lost("closed"),
    };
    Bun.connect({ unix: this.path, socket }).catch((error) => lost(errorCode(error) ?? messageOf(error)));
    return link;
  }

  private receive({ isEvent, payload }: Frame): void {
    if (isEvent) {
      this.changed?.();
      return;
    }
    const request = this.pending.shift();
    clearTimeout(request?.timer);
    request?.resolve(payload);
  }

  private drop(link: Link | undefined, message: string): void {
    if (!link || link !== this.link) return;
    this.link = undefined;
    link.socket?.terminate();
    for (const { reject, timer } of this.pending.splice(0)) {
      clearTimeout(timer);
      reject(new Failure(message));
    }
    this.changed?.();
  }
}

function flush({ socket, unsent }: Link): void {
  for (let bytes = socket && unsent.shift(); socket && bytes; bytes = unsent.shift()) {
    const written = Math.max(0, socket.write(bytes));
    if (written === bytes.length) continue;
    unsent.unshift(bytes.subarray(written));
    return;
  }
}
