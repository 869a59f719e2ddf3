import { createConnection, type Socket } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import type { DBusError, MessageBus } from "dbus-native";
import * as v from "valibot";
import { TemplateWriter } from "./dbus-templates";
import { Failure, messageOf } from "./failure";
import type { Environment } from "./program";

/** One interface of one object. */
export interface Remote {
  destination: string;
  path: string;
  interface: string;
}

/**
 * How to send a value of type `v`: its signature, then the value. An `a{sv}` is a list of name and `Variant` pairs, or
 * an object of bare strings, booleans and Buffers, whose types are inferred.
 */
export type Variant = [signature: string, value: unknown];

export interface Limits {
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface MethodCall extends Remote, Limits {
  member: string;
  signature?: string;
  body?: unknown[];
  /** False leaves a service that is not running alone, where the bus would start it. */
  autoStart?: boolean;
  /** The same is asked of many objects, with a body of strings and numbers that is no secret. */
  repeated?: boolean;
}

export const BUS_DAEMON: Remote = {
  destination: "org.freedesktop.DBus",
  path: "/org/freedesktop/DBus",
  interface: "org.freedesktop.DBus",
};
export const PROPERTIES = "org.freedesktop.DBus.Properties";

const DEFAULT_TIMEOUT_MS = 2000;
const NO_AUTO_START = 2;
const NO_BUS = "org.freedesktop.DBus.Error.NoServer";
const ABSENCE = /\.(NoServer|ServiceUnknown|NameHasNoOwner|Spawn\.\w+)$|\.systemd1\.(NoSuchUnit|UnitMasked)$/;

export class BusFailure extends Failure {
  constructor(
    message: string,
    /** Such as `org.freedesktop.DBus.Error.UnknownMethod`. Running out of time is `….NoReply`. */
    readonly errorName: string,
  ) {
    super(message);
  }

  /** There is no such bus, or no such service on it. */
  get absent(): boolean {
    return ABSENCE.test(this.errorName);
  }
}

/** Calls may overlap freely: those made in one tick leave in one write. */
export class Bus {
  constructor(private readonly client: MessageBus) {}

  /**
   * Resolves with the one returned value, or an array of several, parsed by `reply`. Variants arrive unwrapped,
   * structs as arrays, `ay` as a Buffer, and dictionaries as objects (as pairs when their keys are numbers).
   */
  call(method: MethodCall): Promise<unknown>;
  call<Reply>(method: MethodCall, reply: v.GenericSchema<unknown, Reply>): Promise<Reply>;
  call(method: MethodCall, reply: v.GenericSchema = v.unknown()): Promise<unknown> {
    const { timeoutMs: timeout = DEFAULT_TIMEOUT_MS, signal, autoStart = true } = method;
    const { destination, path, member, signature, body, repeated } = method;
    const flags = autoStart ? 0 : NO_AUTO_START;
    const message = { destination, path, interface: method.interface, member, signature, body, flags, repeated };
    return new Promise((resolve, reject) => {
      this.client.invoke(message, { timeout, signal }, (error, ...values) => {
        if (error) return reject(signal?.aborted ? signal.reason : failureOf(method, error));
        const parsed = v.safeParse(reply, values.length > 1 ? values : values[0]);
        if (parsed.success) return resolve(parsed.output);
        const [issue] = parsed.issues;
        const problem = `${v.getDotPath(issue) ?? "reply"}: ${issue.message}`;
        reject(new Failure(`${method.destination} gave an unexpected answer to ${method.member} (${problem}).`));
      });
    });
  }

  get<Value>(remote: Remote & Limits, property: string, value: v.GenericSchema<unknown, Value>): Promise<Value> {
    return this.call(onProperties(remote, "Get", "ss", property), value);
  }

  getAll<Values>(remote: Remote & Limits, values: v.GenericSchema<unknown, Values>): Promise<Values> {
    return this.call(onProperties(remote, "GetAll", "s"), values);
  }

  async set(remote: Remote & Limits, property: string, value: Variant): Promise<void> {
    await this.call(onProperties(remote, "Set", "ssv", property, value));
  }
}

function onProperties(remote: Remote & Limits, member: string, signature: string, ...rest: unknown[]): MethodCall {
  return { ...remote, interface: PROPERTIES, member, signature, body: [remote.interface, ...rest] };
}

function failureOf({ destination, member, timeoutMs = DEFAULT_TIMEOUT_MS }: MethodCall, error: DBusError): BusFailure {
  const what =
    error.name === "TimeoutError"
      ? `did not answer ${member} within ${timeoutMs / 1000} s.`
      : `failed ${member}: ${error.message}`;
  return new BusFailure(`${destination} ${what}`, error.dbusName ?? "");
}

const buses = new Map<string, Promise<Bus>>();

/** The kept connection to `address`. Ask again for each piece of work: one that was lost is then made anew. */
export function busAt(address: string): Promise<Bus> {
  const kept = buses.get(address);
  if (kept) return kept;
  const forget = (): void => void (buses.get(address) === made && buses.delete(address));
  const made = connect(address, forget);
  buses.set(address, made);
  made.catch(forget);
  return made;
}

/** Never falls back to our own environment, which may belong to another desktop than `env`. */
export function sessionBus({ DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: folder }: Environment): Promise<Bus> {
  if (address) return busAt(address);
  if (folder) return busAt(`unix:path=${encodeURIComponent(folder)}/bus`);
  return Promise.reject(new BusFailure("There is no D-Bus session bus: DBUS_SESSION_BUS_ADDRESS is not set.", NO_BUS));
}

export function systemBus(env: Environment): Promise<Bus> {
  return busAt(env.DBUS_SYSTEM_BUS_ADDRESS || "unix:path=/run/dbus/system_bus_socket");
}

/** The Unix sockets that an address lists, in order. The library would neither unescape them nor try a second. */
export function socketsOf(address: string): string[] {
  return address.split(";").flatMap((entry) => {
    const [, kind, value] = /^unix:(?:.*,)?(path|abstract)=([^,]+)/.exec(entry) ?? [];
    return value ? `${kind === "abstract" ? "\0" : ""}${percentDecode(value)}` : [];
  });
}

async function connect(address: string, lost: () => void): Promise<Bus> {
  const { createClient } = await import("dbus-native");
  const { marshall } = await import("dbus-native/lib/message.js");
  let problem = "it names no Unix socket";
  for (const path of socketsOf(address)) {
    const stream = await open(path).catch((error) => {
      problem = messageOf(error);
    });
    if (!stream) continue;
    // `direct`, so that Hello is ours to send, with a deadline.
    const client = createClient({ stream, direct: true, plainValues: true, authMethods: ["EXTERNAL"] });
    client.connection.on("error", () => stream.destroy());
    client.connection.on("end", lost).on("close", lost);
    const bus = new Bus(client);
    await bus.call({ ...BUS_DAEMON, member: "Hello" }).catch((error) => {
      stream.destroy();
      throw error;
    });
    const templates = new TemplateWriter(stream, marshall);
    const send = client.connection.message;
    client.connection.message = (message): boolean => {
      if (!("repeated" in message && message.repeated)) return send(message);
      templates.send(message);
      return true;
    };
    return bus;
  }
  throw new BusFailure(`There is no D-Bus at ${address}: ${problem}.`, NO_BUS);
}

function open(path: string): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const socket = createConnection(path, () => resolve(socket)).on("error", reject);
  });
}
