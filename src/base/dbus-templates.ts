import type { Socket } from "node:net";
import type { Message } from "dbus-native";

const SERIAL_AT = 8;
/** The object path is a call's first header field. */
const PATH_AT = 24;
const MOST_TEMPLATES = 512;

/** Sends calls that differ only in their object by copying one encoding, which costs a fraction of making it anew. */
export class TemplateWriter {
  private readonly templates = new Map<string, Buffer>();
  private readonly queue: { template: Buffer; serial: number; path: string }[] = [];

  constructor(
    private readonly socket: Socket,
    private readonly encode: (message: Message) => Buffer,
  ) {}

  /** The body must be of strings and numbers, and is kept. */
  send(message: Message): void {
    const { serial = 0, path = "", destination, member, signature, body, flags } = message;
    const key = `${path.length} ${destination} ${message.interface} ${member} ${flags} ${signature} ${JSON.stringify(body)}`;
    const template = this.templates.get(key) ?? this.encode(message);
    if (this.templates.size >= MOST_TEMPLATES) this.templates.clear();
    this.templates.set(key, template);
    if (this.queue.push({ template, serial, path }) === 1) setImmediate(() => this.flush());
  }

  private flush(): void {
    const calls = this.queue.splice(0);
    const bytes = Buffer.concat(calls.map(({ template }) => template));
    let start = 0;
    for (const { template, serial, path } of calls) {
      bytes.writeUInt32LE(serial, start + SERIAL_AT);
      bytes.write(path, start + PATH_AT, "latin1");
      start += template.length;
    }
    if (this.socket.writable) this.socket.write(bytes);
  }
}
