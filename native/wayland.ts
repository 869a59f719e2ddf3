import { CString, JSCallback, type Pointer, ptr, read, toArrayBuffer } from "bun:ffi";
import { closeSync } from "node:fs";
import { isReadable } from "./libc";
import { lazyLibrary } from "./library";
import type { Argument, InterfaceName, PROTOCOLS } from "./protocols";
import { type Interface, interfaceOf } from "./wayland-interfaces";

export const libwayland = lazyLibrary(
  "libwayland-client.so.0",
  { arch: "wayland", debian: "libwayland-client0", fedora: "libwayland-client" },
  {
    wl_display_connect_to_fd: { args: ["i32"], returns: "ptr" },
    wl_display_disconnect: { args: ["ptr"], returns: "void" },
    wl_display_flush: { args: ["ptr"], returns: "i32" },
    wl_display_prepare_read: { args: ["ptr"], returns: "i32" },
    wl_display_read_events: { args: ["ptr"], returns: "i32" },
    wl_display_dispatch_pending: { args: ["ptr"], returns: "i32" },
    wl_proxy_marshal_array_flags: { args: ["ptr", "u32", "ptr", "u32", "u32", "ptr"], returns: "ptr" },
    wl_proxy_add_dispatcher: { args: ["ptr", "ptr", "ptr", "ptr"], returns: "i32" },
    wl_proxy_destroy: { args: ["ptr"], returns: "void" },
  },
);

// The types of requests and events, worked out from the protocol tables.
type Requests<Name extends InterfaceName> = (typeof PROTOCOLS)[Name]["requests"];
type Events<Name extends InterfaceName> = (typeof PROTOCOLS)[Name]["events"];
type Value<Word> = Word extends `?${infer Rest}`
  ? Value<Rest> | undefined
  : Word extends `${"o" | "n"}:${infer Name extends InterfaceName}`
    ? WaylandObject<Name>
    : Word extends "s"
      ? string
      : Word extends "a"
        ? Uint32Array
        : number;
type Words<Signature> = Signature extends `${infer Word} ${infer Rest}`
  ? [Word, ...Words<Rest>]
  : Signature extends ""
    ? []
    : [Signature];
type Values<List, Skipped = never> = List extends [infer Word, ...infer Rest]
  ? Word extends Skipped
    ? Values<Rest, Skipped>
    : [Value<Word>, ...Values<Rest, Skipped>]
  : [];
type Given<Signature> = Values<Words<Signature>, `n:${string}`>;
type Created<Signature> = Value<Extract<Words<Signature>[number], `n:${string}`>>;
export type Handlers<Name extends InterfaceName> = {
  [Event in keyof Events<Name>]?: (...args: Values<Words<Events<Name>[Event]>>) => void;
};

export interface WaylandObject<Name extends InterfaceName> extends Disposable {
  readonly name: Name;
  readonly version: number;
  /** Returns the new object when the request makes one. Sent at the next flush. */
  request<Request extends keyof Requests<Name>>(
    request: Request,
    ...args: Given<Requests<Name>[Request]>
  ): Created<Requests<Name>[Request]>;
  on(handlers: Handlers<Name>): this;
}

const ARGUMENT_LIMIT = 8;
const argumentBuffer = Buffer.from(new ArrayBuffer(8 * ARGUMENT_LIMIT));
const proxies = new Map<number, NativeObject>();
let dispatcher: JSCallback | undefined;

/** Owns a `wl_proxy`. After disposal, or the end of its display, it never reaches libwayland again. */
class NativeObject implements Disposable {
  readonly name: InterfaceName;
  private retired = false;
  private handlers: Record<string, ((...args: unknown[]) => void) | undefined> = {};

  constructor(
    readonly display: Display,
    public address: Pointer | undefined,
    private readonly definition: Interface,
    readonly version: number,
  ) {
    this.name = definition.name;
  }

  request(request: string, ...values: unknown[]): NativeObject | undefined {
    return this.marshal(request, values, undefined, this.version);
  }

  on(handlers: NativeObject["handlers"]): this {
    Object.assign(this.handlers, handlers);
    return this;
  }

  marshal(
    request: string,
    values: unknown[],
    made: InterfaceName | undefined,
    version: number,
  ): NativeObject | undefined {
    const message = this.definition.requests.get(request);
    if (!message || !this.address || this.retired) throw this.display.gone(`${this.name}.${request}`);
    const strings: Buffer[] = [];
    let next = 0;
    argumentBuffer.fill(0);
    message.args.forEach((argument, index) => {
      if (argument.type === "n") made ??= argument.interfaceName;
      else this.write(argument, values[next++], 8 * index, strings);
    });
    const definition = made && interfaceOf(made);
    const { wl_proxy_marshal_array_flags: send } = libwayland();
    const address = send(this.address, message.opcode, definition?.address ?? null, version, 0, argumentBuffer);
    // The strings had to stay alive until here.
    strings.length = 0;
    return definition && this.adopt(address, definition, version);
  }

  private write({ type, nullable }: Argument, value: unknown, offset: number, strings: Buffer[]): void {
    if (type === "s") {
      const text = Buffer.from(`${value}\0`);
      strings.push(text);
      argumentBuffer.writeBigUInt64LE(BigInt(ptr(text.buffer, text.byteOffset)), offset);
    } else if (type === "o") {
      const address = value instanceof NativeObject ? value.address : undefined;
      // libwayland aborts the process on a null that the protocol does not allow.
      if (!address && !nullable) throw this.display.gone(this.name);
      argumentBuffer.writeBigUInt64LE(BigInt(address ?? 0), offset);
    } else {
      argumentBuffer.writeInt32LE((type === "f" ? Math.round(Number(value) * 256) : Number(value)) | 0, offset);
    }
  }

  private adopt(address: Pointer | bigint | null, definition: Interface, version: number): NativeObject {
    if (!address) throw this.display.gone(definition.name);
    dispatcher ??= new JSCallback(dispatch, { args: ["ptr", "ptr", "u32", "ptr", "ptr"], returns: "i32" });
    libwayland().wl_proxy_add_dispatcher(address, dispatcher.ptr, null, null);
    const proxy = new NativeObject(this.display, address as Pointer, definition, version);
    proxies.set(Number(address), proxy);
    return proxy;
  }

  receive(opcode: number, args: Pointer): void {
    const message = this.definition.events[opcode];
    if (!message) return;
    const values = message.args.map((argument, index) => this.read(argument, args, 8 * index));
    if (!this.retired) this.handlers[message.name]?.(...values);
    else if (message.args[0]?.type === "n") (values[0] as NativeObject)[Symbol.dispose]();
  }

  private read({ type, interfaceName }: Argument, args: Pointer, offset: number): unknown {
    if (type === "u") return read.u32(args, offset);
    if (type === "i" || type === "h") return read.i32(args, offset);
    const address = read.ptr(args, offset) as Pointer;
    if (type === "s") return address ? new CString(address).toString() : "";
    if (!address) return undefined;
    if (type === "n" && interfaceName) return this.adopt(address, interfaceOf(interfaceName), this.version);
    if (type !== "a") return proxies.get(address);
    const size = read.u32(address) & ~3;
    return new Uint32Array(
      size ? toArrayBuffer(read.ptr(address, 16) as Pointer, 0, size).slice(0) : new ArrayBuffer(0),
    );
  }

  /** Tells the compositor too, where the interface has a request for that. */
  [Symbol.dispose](): void {
    if (!this.address || this.retired) return;
    const destructor = ["destroy", "release"].find((name) => this.definition.requests.has(name));
    if (destructor) this.request(destructor);
    if (this.definition.events.some(({ args }) => args.some(({ type }) => type === "n"))) this.retire();
    else this.free();
  }

  /** An event that makes an object may be on its way, and libwayland drops the connection if nobody takes that object. */
  private retire(): void {
    this.retired = true;
    const callback = this.display.object.request("sync");
    callback.on({
      done: () => {
        callback[Symbol.dispose]();
        this.free();
      },
    });
  }

  free(): void {
    if (!this.address) return;
    proxies.delete(this.address);
    libwayland().wl_proxy_destroy(this.address);
    this.address = undefined;
  }
}

function dispatch(_data: Pointer, target: Pointer, opcode: number, _message: Pointer, args: Pointer): number {
  try {
    proxies.get(target)?.receive(opcode, args);
  } catch (error) {
    // Nothing may unwind through libwayland.
    console.error(error);
  }
  return 0;
}

/** A `wl_display` on a connected socket, which it takes over. No method blocks. */
export class Display implements Disposable {
  private readonly proxy: NativeObject;

  /** `gone` makes the error for a request on an object that no longer exists. */
  constructor(
    private readonly fd: number,
    readonly gone: (what: string) => Error,
  ) {
    try {
      libwayland();
    } catch (error) {
      closeSync(fd);
      throw error;
    }
    const address = libwayland().wl_display_connect_to_fd(fd);
    if (!address) throw gone("wl_display");
    this.proxy = new NativeObject(this, address as Pointer, interfaceOf("wl_display"), 1);
  }

  get object(): WaylandObject<"wl_display"> {
    return this.proxy as unknown as WaylandObject<"wl_display">;
  }

  bind<Name extends InterfaceName>(
    registry: WaylandObject<"wl_registry">,
    id: number,
    name: Name,
    version: number,
  ): WaylandObject<Name> {
    const bound = (registry as unknown as NativeObject).marshal("bind", [id, name, version], name, version);
    return bound as unknown as WaylandObject<Name>;
  }

  /** Handles all events that have arrived, and sends what is queued. Returns false once the connection is broken. */
  exchange(): boolean {
    const { address } = this.proxy;
    if (!address) return false;
    const wayland = libwayland();
    do {
      if (wayland.wl_display_prepare_read(address) === 0 && wayland.wl_display_read_events(address) < 0) return false;
      if (wayland.wl_display_dispatch_pending(address) < 0) return false;
    } while (isReadable(this.fd));
    this.flush();
    return true;
  }

  /** What does not fit into the socket goes out at a later `exchange`. */
  flush(): void {
    if (this.proxy.address) libwayland().wl_display_flush(this.proxy.address);
  }

  [Symbol.dispose](): void {
    const { address } = this.proxy;
    if (!address) return;
    this.flush();
    for (const proxy of proxies.values()) if (proxy.display === this) proxy.free();
    this.proxy.address = undefined;
    libwayland().wl_display_disconnect(address);
  }
}
