import { createConnection, type Socket } from "node:net";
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
const BUSY_PAUSES_MS = [1, 4, 16, 64, 256, 0];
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
    socket.destroy();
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
    if (changed) socket.once("close", changed);
    return { state, [Symbol.dispose]: () => void socket.destroy() };
  }

  /** Sends the request and hands each line to `receive`. Resolves with the open socket once that returns true. */
  private async exchange(request: Request, receive: (line: Line) => boolean): Promise<Socket> {
    const text = `${JSON.stringify(request)}\n`;
    if (Buffer.byteLength(text) > MAX_REQUEST_BYTES) throw new Failure("Umbriel takes no request of over 64 KiB.");
    const abandon = new AbortController();
    const late = `Umbriel did not answer within ${DEADLINE_MS / 1000} s. It may be frozen, and may still do what was asked.`;
    const attempts = async (): Promise<Socket> => {
      for (const pause of BUSY_PAUSES_MS) {
        abandon.signal.throwIfAborted();
        const socket = await converse(this.path, text, receive, abandon.signal);
        if (socket) return socket;
        await sleep(pause, abandon.signal);
      }
      throw new Failure(`Umbriel takes no connection at ${this.path}. It has stopped or is frozen; nothing was sent.`);
    };
    try {
      return await withDeadline(this.slots.run(attempts), DEADLINE_MS, late);
    } catch (error) {
      abandon.abort();
      throw error;
    }
  }
}

/** Resolves with undefined, having sent nothing, when the listen queue may be full. */
function converse(
  path: string,
  text: string,
  receive: (line: Line) => boolean,
  signal: AbortSignal,
): Promise<Socket | undefined> {
  return new Promise((resolve, reject) => {
    const socket = createConnection(path, () => socket.write(text)).setEncoding("utf8");
    const abort = (): void => void socket.destroy();
    signal.addEventListener("abort", abort);
    let unfinished = "";
    socket.on("data", (chunk: string) => {
      const lines = chunk.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      try {
        if (unfinished.length > MAX_LINE_LENGTH) throw new Failure("Umbriel's reply is over 32 MB long.");
        for (const line of lines) if (line && receive(parseLine(line))) resolve(socket);
      } catch (error) {
        reject(error);
        socket.destroy();
      }
    });
    socket.on("error", (error) => {
      // Bun reports a full queue's EAGAIN as ECONNREFUSED, like a dead socket.
      if (errorCode(error) === "ECONNREFUSED") resolve(undefined);
      else reject(new Failure(`Cannot reach Umbriel at ${path} (${messageOf(error)}). Is it still running?`));
    });
    socket.on("close", () => {
      signal.removeEventListener("abort", abort);
      reject(new Failure("Umbriel closed the connection without answering. It may have stopped."));
    });
  });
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
