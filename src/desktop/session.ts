import type { Options } from "../base/options";
import type { Environment } from "../base/program";
import { Semaphore } from "../base/semaphore";
import type { Desktop } from "./desktop";
import { discover } from "./discovery";
import { userEnvironment } from "./environment";
import type { PrivateDesktop } from "./private";
import { RunningDesktop } from "./running-desktop";
import { noteHost } from "./windows/host";

type Which = Options["desktop"];

/** The desktops of one conversation: the user's and a private one, each found or started on first use. */
export class Session implements AsyncDisposable {
  private readonly open: Partial<Record<Which, RunningDesktop>> = {};
  private readonly opening = new Semaphore();
  /** Compositors that ran beside the user's. When theirs exits, these must not be mistaken for its restart. */
  private readonly bystanders = new Set<number>();
  private privateDesktop: PrivateDesktop | undefined;

  constructor(private current: Which) {}

  async desktop(which = this.current): Promise<Desktop> {
    const known = this.open[which];
    return known?.alive ? known : this.opening.run(() => this.reopen(which));
  }

  /** Returns the one that was in use. Going back works even where the user has no desktop. */
  async use(which: Which): Promise<Which> {
    if (which === "private") await this.desktop(which);
    const before = this.current;
    this.current = which;
    return before;
  }

  async environment(): Promise<Environment> {
    if (this.current === "private") return (await this.desktop()).env;
    return this.desktop().then(({ env }) => env, userEnvironment);
  }

  private async reopen(which: Which): Promise<Desktop> {
    const known = this.open[which];
    if (known?.alive) return known;
    delete this.open[which];
    await known?.[Symbol.asyncDispose]();
    const desktop = which === "user" ? await this.openUsers() : await this.openPrivate();
    this.open[which] = desktop;
    await noteHost(desktop);
    return desktop;
  }

  private openUsers(): Promise<RunningDesktop> {
    const discovery = discover(userEnvironment(), this.bystanders);
    for (const { pid } of discovery.others) if (pid) this.bystanders.add(pid);
    return RunningDesktop.open(discovery);
  }

  private async openPrivate(): Promise<RunningDesktop> {
    if (!this.privateDesktop?.running) {
      await this.privateDesktop?.stop();
      const { startPrivateDesktop } = await import("./private");
      this.privateDesktop = await startPrivateDesktop();
    }
    return RunningDesktop.open(discover(this.privateDesktop.env), this.privateDesktop);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.opening.run(async () => {
      for (const desktop of Object.values(this.open)) await desktop[Symbol.asyncDispose]();
      await this.privateDesktop?.stop();
    });
  }
}
