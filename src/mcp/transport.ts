import { deserializeMessage, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ErrorCode, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";

const MESSAGE_LIMIT = 64 * 1024 * 1024;
const NEWLINE = 10;

/** Messages over stdio. The SDK's own transport takes quadratic time on a long one, and hangs up past 10 MB. */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  private readonly stdout = Bun.stdout.writer();
  private pieces: Uint8Array[] = [];
  private size = 0;

  /** Resolves at the end of input. */
  async listen(): Promise<void> {
    for await (const chunk of Bun.stdin.stream()) {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
        this.keep(bytes.subarray(start, end));
        this.deliver();
        start = end + 1;
      }
      this.keep(bytes.subarray(start));
    }
    this.deliver();
  }

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    this.stdout.write(serializeMessage(message));
    await this.stdout.flush();
  }

  async close(): Promise<void> {
    await this.stdout.flush();
    this.onclose?.();
  }

  private keep(piece: Uint8Array): void {
    this.size += piece.length;
    if (this.size > MESSAGE_LIMIT) this.pieces = [];
    else if (piece.length > 0) this.pieces.push(piece);
  }

  private deliver(): void {
    const line = Buffer.concat(this.pieces).toString();
    const tooLong = this.size > MESSAGE_LIMIT;
    this.pieces = [];
    this.size = 0;
    if (tooLong) this.reject(ErrorCode.InvalidRequest, `A message may be at most ${MESSAGE_LIMIT} bytes long.`);
    if (line.trim() === "") return;
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line);
    } catch {
      this.reject(ErrorCode.ParseError, "This line is not a JSON-RPC message.");
      return;
    }
    this.onmessage?.(message);
  }

  private reject(code: ErrorCode, message: string): void {
    this.send({ jsonrpc: "2.0", error: { code, message } }).catch(() => {});
  }
}
