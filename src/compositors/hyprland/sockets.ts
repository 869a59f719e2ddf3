import { createConnection } from "node:net";
import { dirname, join } from "node:path";
import { withDeadline } from "../../base/deadline";
import { errorCode, Failure } from "../../base/failure";
import { Semaphore } from "../../base/semaphore";

const REPLY_LIMIT_MS = 5000;
/** Linux hands over a write of this size whole. Hyprland could read part of a longer one, and run that part. */
const REQUEST_LIMIT_BYTES = 32_000;
/** Anywhere in a request, this word can turn the connection into an endless stream of the log. */
export const LOG_STREAM_WORD = "rollinglog";

/**
 * Hyprland serves requests on its main thread, and the whole desktop stands still while it waits for a client. So each
 * request gets a connection of its own, is written at once and half-closed, and has its reply read to the end.
 */
export class HyprlandSockets {
  private readonly turns = new Semaphore();

  constructor(private readonly requestPath: string) {}

  async request(text: string): Promise<string> {
    const bytes = requestBytes(text);
    const frozen =
      `Hyprland did not answer within ${REPLY_LIMIT_MS / 1000} s and may be frozen. ` +
      "It may still act on the request, so read the state before trying again.";
    let abandoned = false;
    let hangUp = (): void => {};
    const exchange = (): Promise<string> =>
      new Promise((resolve, reject) => {
        if (abandoned) return resolve("");
        const chunks: Buffer[] = [];
        const socket = createConnection(this.requestPath);
        hangUp = () => socket.destroy();
        socket.on("data", (chunk: Buffer) => chunks.push(chunk));
        socket.on("error", (error) => reject(this.lost(errorCode(error) ?? error.message)));
        socket.on("close", () =>
          chunks.length > 0 ? resolve(Buffer.concat(chunks).toString()) : reject(this.lost("closed with no reply")),
        );
        socket.end(bytes);
      });
    try {
      return await withDeadline(this.turns.run(exchange), REPLY_LIMIT_MS, frozen);
    } finally {
      abandoned = true;
      hangUp();
    }
  }

  /** `heard` gets the name of each event. Hyprland also hangs up on a listener that falls 64 events behind. */
  async listen(heard: (event: string) => void, ended: () => void): Promise<Disposable> {
    const socket = createConnection(join(dirname(this.requestPath), ".socket2.sock"));
    let unfinished = "";
    socket.on("data", (chunk: Buffer) => {
      const lines = (unfinished + chunk.toString()).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) heard(line.slice(0, line.indexOf(">>")));
    });
    await new Promise((resolve, reject) => {
      socket.on("connect", resolve);
      socket.on("error", (error) => reject(this.lost(errorCode(error) ?? error.message)));
    });
    socket.unref().on("close", ended);
    return { [Symbol.dispose]: () => void socket.off("close", ended).destroy() };
  }

  private lost(reason: string): Failure {
    return new Failure(`The connection to Hyprland at ${this.requestPath} failed (${reason}). Is it still running?`);
  }
}

function requestBytes(text: string): Buffer {
  const refuse = (reason: string): never => {
    throw new Failure(`Nothing was sent: a request to Hyprland cannot ${reason}.`);
  };
  const bytes = Buffer.from(text);
  if (bytes.length > REQUEST_LIMIT_BYTES) refuse(`be longer than ${REQUEST_LIMIT_BYTES} bytes once quoted`);
  if (text.includes("\0")) refuse("hold a NUL character");
  if (text.includes(LOG_STREAM_WORD)) refuse(`hold the word ${LOG_STREAM_WORD}`);
  return bytes;
}
