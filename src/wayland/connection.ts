import { connectSocket } from "../../native/libc";
import { type InterfaceName, PROTOCOLS } from "../../native/protocols";
import { Display, type WaylandObject } from "../../native/wayland";
import { withDeadline } from "../base/deadline";
import { Failure } from "../base/failure";
import { whenReady } from "./readiness";

const ANSWER_LIMIT_MS = 5000;
const FROZEN = `The compositor did not answer within ${ANSWER_LIMIT_MS / 1000} s; it may be frozen.`;
const LOST = "The connection to the compositor was lost; it may have exited. The next call connects again.";

export interface Global {
  id: number;
  name: string;
  version: number;
}

/** A Wayland connection: its globals, round trips with a deadline, and the parts built on it. */
export class Connection implements Disposable {
  readonly globals = new Map<number, Global>();
  private readonly display: Display;
  private readonly registry: WaylandObject<"wl_registry">;
  private readonly watcher: Disposable;
  private readonly shared = new Map<unknown, unknown>();
  private readonly closeListeners = new Set<() => void>();
  private readonly globalListeners = new Set<() => void>();
  private closed = false;
  /** A round trip that ran out of time. Nothing more is sent until it ends, so that no backlog builds up. */
  private overdue: Promise<unknown> | undefined;

  static async open(path: string): Promise<Connection> {
    const fd = connectSocket(path);
    if (typeof fd !== "number") throw new Failure(fd ? FROZEN : `No compositor listens on ${path}.`);
    const connection = new Connection(path, fd);
    try {
      await connection.sync();
      return connection;
    } catch (error) {
      connection[Symbol.dispose]();
      throw error;
    }
  }

  private constructor(
    readonly path: string,
    fd: number,
  ) {
    this.display = new Display(fd, (what) => new Failure(this.closed ? LOST : `The compositor has withdrawn ${what}.`));
    this.watcher = whenReady(fd, () => this.exchange());
    this.registry = this.display.object.request("get_registry").on({
      global: (id, name, version) => {
        this.globals.set(id, { id, name, version });
        for (const listener of this.globalListeners) listener();
      },
      global_remove: (id) => {
        this.globals.delete(id);
        for (const listener of this.globalListeners) listener();
      },
    });
  }

  offers(name: InterfaceName, version = 1): boolean {
    return this.globals.values().some((global) => global.name === name && global.version >= version);
  }

  /** A new object for a global, for the caller to dispose. */
  bind<Name extends InterfaceName>(
    name: Name,
    global = this.globals.values().find((each) => each.name === name),
  ): WaylandObject<Name> {
    if (!global) throw new Failure(`The compositor does not offer ${name}, or hides it from sandboxed programs.`);
    return this.display.bind(this.registry, global.id, name, Math.min(global.version, PROTOCOLS[name].version));
  }

  /** The connection's one object for a global. */
  global<Name extends InterfaceName>(name: Name): WaylandObject<Name> {
    if (!this.shared.has(name)) this.shared.set(name, this.bind(name));
    return this.shared.get(name) as WaylandObject<Name>;
  }

  /** What `create` returned for this connection, made on first use. */
  once<Part>(create: (connection: Connection) => Part): Part {
    if (!this.shared.has(create)) this.shared.set(create, create(this));
    return this.shared.get(create) as Part;
  }

  /** Resolves once the compositor has handled all earlier requests, and we all events before its answer. */
  async sync(): Promise<void> {
    if (this.overdue) await withDeadline(this.overdue, ANSWER_LIMIT_MS, FROZEN);
    const { promise, resolve } = Promise.withResolvers<void>();
    const callback = this.display.object.request("sync").on({
      done: () => {
        callback[Symbol.dispose]();
        resolve();
      },
    });
    const answer = this.whileOpen(promise);
    try {
      await withDeadline(answer, ANSWER_LIMIT_MS, FROZEN);
    } catch (error) {
      this.overdue = answer.catch(() => {}).then(() => (this.overdue = undefined));
      throw error;
    }
  }

  /** Sends what is queued, then settles as `work` does, or fails when the connection ends. */
  whileOpen<T>(work: Promise<T>): Promise<T> {
    this.flush();
    return new Promise((resolve, reject) => {
      const forget = this.onClosed(() => reject(new Failure(LOST)));
      work.then(resolve, reject).finally(forget);
    });
  }

  flush(): void {
    this.display.flush();
  }

  /** As when an output is plugged in or out. */
  onGlobalsChanged(listener: () => void): Disposable {
    this.globalListeners.add(listener);
    return { [Symbol.dispose]: () => void this.globalListeners.delete(listener) };
  }

  /** Returns its undo. */
  onClosed(listener: () => void): () => void {
    if (this.closed) listener();
    else this.closeListeners.add(listener);
    return () => void this.closeListeners.delete(listener);
  }

  private exchange(): void {
    if (!this.display.exchange()) this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    if (this.closed) return;
    this.closed = true;
    this.watcher[Symbol.dispose]();
    this.display[Symbol.dispose]();
    for (const listener of this.closeListeners) listener();
  }
}
