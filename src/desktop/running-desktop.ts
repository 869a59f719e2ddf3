import { statSync } from "node:fs";
import { Failure } from "../base/failure";
import { isRunning } from "../base/processes";
import type { Environment } from "../base/program";
import { Connection } from "../wayland/connection";
import type { Compositor, CompositorLink } from "./compositor";
import type { Desktop } from "./desktop";
import type { Discovery, Found } from "./discovery";
import type { PrivateDesktop } from "./private";

const ADAPTERS: Record<Compositor["name"], () => Promise<(link: CompositorLink) => Compositor>> = {
  Umbriel: async () => (await import("../compositors/umbriel")).createUmbriel,
  Hyprland: async () => (await import("../compositors/hyprland")).createHyprland,
  sway: async () => (await import("../compositors/sway")).createSway,
};

export class RunningDesktop implements Desktop, AsyncDisposable {
  readonly compositor: Compositor;
  readonly isPrivate: boolean;
  private readonly parts = new Map<unknown, unknown>();
  private readonly socketIdentity: string | undefined;
  private connection: Promise<Connection> | undefined;
  private connectionLost = false;

  static async open({ chosen, env }: Discovery, owner?: PrivateDesktop): Promise<RunningDesktop> {
    return new RunningDesktop(chosen, env, await ADAPTERS[chosen.name](), owner);
  }

  private constructor(
    private readonly found: Found,
    readonly env: Environment,
    createAdapter: (link: CompositorLink) => Compositor,
    private readonly owner: PrivateDesktop | undefined,
  ) {
    this.isPrivate = owner !== undefined;
    this.socketIdentity = identityOf(found.socketPath);
    this.compositor = createAdapter({ socketPath: found.socketPath, env, wayland: () => this.wayland() });
  }

  /** False once the compositor has exited, been replaced or dropped our connection. */
  get alive(): boolean {
    const { pid, socketPath } = this.found;
    return !this.connectionLost && identityOf(socketPath) === this.socketIdentity && (pid === 0 || isRunning(pid));
  }

  wayland(): Promise<Connection> {
    this.connection ??= this.connect().catch((error) => {
      this.connection = undefined;
      throw error;
    });
    return this.connection;
  }

  private async connect(): Promise<Connection> {
    const { display, name } = this.found;
    if (!display)
      throw new Failure(`${name}'s IPC socket answers, but its Wayland socket was not found. Set WAYLAND_DISPLAY.`);
    const connection = await Connection.open(display);
    connection.onClosed(() => {
      this.connectionLost = true;
    });
    return connection;
  }

  async spawn(command: string): Promise<void> {
    if (this.owner) this.owner.spawn(command);
    else await this.compositor.spawn(command);
  }

  once<Part>(create: (desktop: Desktop) => Part): Part {
    if (!this.parts.has(create)) this.parts.set(create, create(this));
    return this.parts.get(create) as Part;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const parts = [...this.parts.values()].reverse();
    this.parts.clear();
    for (const part of [...parts, this.compositor, this.connection]) await disposeQuietly(part);
  }
}

function identityOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ino}:${stats.ctimeMs}`;
}

async function disposeQuietly(pending: unknown): Promise<void> {
  try {
    const part = Object(await pending) as Partial<Disposable & AsyncDisposable>;
    await (part[Symbol.asyncDispose] ?? part[Symbol.dispose])?.call(part);
  } catch {
    // Its compositor may be gone already, and the other parts must still be released.
  }
}
