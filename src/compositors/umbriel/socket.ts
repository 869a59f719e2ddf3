import { StringDecoder } from "node:string_decoder";
import type { Socket, SocketHandler } from "bun";
import * as v from "valibot";
import { sleep, withDeadline } from "../../base/deadline";
import { errorCode, Failure, messageOf, quoted } from "../../base/failure";
import { Semaphore } from "../../base/semaphore";

/** Umbriel answered with an error, so it did nothing. */
export class Refusal extends Failure {
  constructor(readonly reason: string) {
    super(`Umbriel refused: ${quoted(reason, 300)}.`);
  }
}

export function refused(error: unknown, reason: string): error is Refusal {
  return error instanceof Refusal && error.reason.startsWith(reason);
}

export type Request = { cmd: string } & Record<string, unknown>;

const Line = v.object({
  ok: v.optional(v.unknown()),
  err: v.optional(v.string()),
  event: v.optional(v.string()),
  data: v.optional(v.unknown()),
});
type Line = v.InferOutput<typeof Line>;

const LISTEN_BACKLOG = 4;
const DEADLINE_MS = 2000;
const BUSY_PAUSES_MS = [1, 4, 16, 64, 256];
const FROZEN = `Umbriel did not answer within ${DEADLINE_MS / 1000} s. It may be frozen, and may still do what was asked.`;
const MAX_REQUEST_BYTES = 65_536;
const MAX_LINE_LENGTH = 32 << 20;

/** Umbriel's IPC socket. It takes one request a connection, and closes idle ones, so none is kept. */
export class UmbrielSocket {
  private readonly slots = new Semaphore(LISTEN_BACKLOG);

  constructor(private readonly path: string) {}

  /** The reply's `ok` value. */
  async request(request: Request): Promise<unknown> {
    let reply: Line = {};
    const socket = await this.exchange(request, (line) => {
      reply = line;
      return true;
    });
    socket.terminate();
    if (!("ok" in reply)) throw new Failure("Umbriel's reply has neither a result nor an error.");
    return reply.ok;
  }

  /** Resolves once each family has sent its current state, and calls `changed` on every later event. */
  async subscribe(events: string[], changed?: () => void): Promise<{ state: Record<string, unknown> } & Disposable> {
    const state: Record<string, unknown> = {};
    const complete = (): boolean => events.every((event) => event in state);
    const socket = await this.exchange({ cmd: "subscribe", events }, ({ event, data }) => {
      if (complete()) changed?.();
      else if (event) state[event] = data;
      return complete();
    });
    return { state, [Symbol.dispose]: () => socket.terminate() };
  }

  /** Sends the request and hands each line to `receive`. Resolves with the open socket once that returns true. */
  private async exchange(request: Request, receive: (line: Line) => boolean): Promise<Socket> {
    const text = `${JSON.stringify(request)}\n`;
    if (Buffer.byteLength(text) > MAX_REQUEST_BYTES) throw new Failure("Umbriel takes no request of over 64 KiB.");
    let socket: Socket | undefined;
    let abandoned = false;
    const converse = async (): Promise<Socket> => {
      if (abandoned) throw new Failure(FROZEN);
      const { handlers, answered } = lineReader(receive);
      socket = await this.connect(handlers);
      if (abandoned) socket.terminate();
      else socket.write(text);
      await answered;
      return socket;
    };
    try {
      return await withDeadline(this.slots.run(converse), DEADLINE_MS, FROZEN);
    } catch (error) {
      abandoned = true;
      socket?.terminate();
      throw error;
    }
  }

  /** Other clients can fill the listen queue. Bun reports that as ECONNREFUSED, like a dead socket. */
  private async connect(handlers: SocketHandler<undefined>, pauses = BUSY_PAUSES_MS): Promise<Socket> {
    try {
      return await Bun.connect({ unix: this.path, socket: handlers });
    } catch (error) {
      const [pause, ...later] = pauses;
      if (pause === undefined || errorCode(error) !== "ECONNREFUSED") {
        throw new Failure(`Cannot reach Umbriel at ${this.path} (${messageOf(error)}). It may have stopped or frozen.`);
      }
      await sleep(pause);
      return this.connect(handlers, later);
    }
  }
}

function lineReader(receive: (line: Line) => boolean): { handlers: SocketHandler<undefined>; answered: Promise<void> } {
  const { promise: answered, resolve, reject } = Promise.withResolvers<void>();
  const decoder = new StringDecoder();
  let unfinished = "";
  let complete = false;
  const handlers: SocketHandler<undefined> = {
    data(socket, chunk) {
      const lines = decoder.write(chunk).split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      try {
        if (unfinished.length > MAX_LINE_LENGTH) throw new Failure("Umbriel's reply is over 32 MB long.");
        for (const line of lines) if (line) complete = receive(parseLine(line));
        if (complete) resolve();
      } catch (error) {
        reject(error);
        socket.terminate();
      }
    },
    close() {
      if (!complete) reject(new Failure("Umbriel closed the connection without answering. It may have stopped."));
    },
  };
  return { handlers, answered };
}

function parseLine(text: string): Line {
  let line: Line;
  try {
    line = v.parse(Line, JSON.parse(text));
  } catch {
    throw new Failure(`Umbriel's reply makes no sense: ${quoted(text)}.`);
  }
  if (line.err !== undefined) throw new Refusal(line.err);
  return line;
}
