import { existsSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import * as v from "valibot";
import { Failure, quoted } from "../base/failure";
import { findProgram } from "../base/program";
import type { Change } from "./change";
import { linesOf, outputOf } from "./command";
import type { Context } from "./service";
import type { Settings, Shell } from "./shell";

const CHANGE_MS = 45_000;

const toggleState = v.pipe(v.string(), v.parseJson(), v.object({ enabled: v.boolean() }));

export class Omarchy implements Shell {
  readonly name = "Omarchy";
  readonly settings: Settings;
  readonly lock: Shell["lock"];

  private constructor(
    /** With the variables that its scripts need and that harnesses strip. */
    readonly context: Context,
    private readonly root: string,
  ) {
    // Without omarchy-shell the toggles ignore their arguments, so even asking for their state would flip them.
    const hasShell = findProgram("omarchy-shell", context.env) !== undefined;
    this.settings = { ...this.looks(), ...(hasShell && this.toggles()) };
    this.lock = {
      read: async () => (hasShell ? (await this.ask("omarchy-shell", "lock", "isLocked")) === "true" : undefined),
      write: () => this.run("omarchy", "system", "lock"),
    };
  }

  static find({ env, signal }: Context): Omarchy | undefined {
    const packaged = "/usr/share/omarchy";
    const root = env.OMARCHY_PATH || [packaged, join(homedir(), ".local/share/omarchy")].find(existsSync) || packaged;
    const full = { ...env, OMARCHY_PATH: root, PATH: `${env.PATH ?? "/usr/bin"}:${root}/bin` };
    return findProgram("omarchy", full) ? new Omarchy({ env: full, signal }, root) : undefined;
  }

  version(): Promise<string> {
    return this.ask("omarchy", "version");
  }

  end(action: string): Promise<void> {
    return this.run("omarchy", "system", action);
  }

  /** Replaces a file under ~/.config with the shipped one. Omarchy keeps the old one beside it. */
  async refresh(file: string): Promise<Change<boolean>> {
    const shipped = join(this.root, "config", file);
    if (/^[-/]|(^|\/)\.\.(\/|$)/.test(file) || !(await Bun.file(shipped).exists())) {
      throw new Failure(`Nothing was done: ${quoted(file)} is not a file under ${this.root}/config.`);
    }
    const own = join(homedir(), ".config", file);
    return {
      label: `${quoted(file)} equal to the default`,
      wanted: true,
      note: () => `Any earlier version is kept as ${own}.bak.<time>.`,
      read: async () => existsSync(own) && (await readFile(own)).equals(await readFile(shipped)),
      write: () => this.run("omarchy", "refresh", "config", file),
    };
  }

  private looks(): Settings {
    const links = [".local/state/omarchy", ".config/omarchy"].map((path) =>
      join(homedir(), path, "current/background"),
    );
    return {
      theme: {
        note: () => "Omarchy reloads the compositor's config, which undoes layouts set since.",
        choices: async () => linesOf(await this.ask("omarchy", "theme", "list")),
        read: () => this.ask("omarchy", "theme", "current"),
        write: (theme) => this.run("omarchy", "theme", "set", theme),
      },
      wallpaper: {
        read: async () => {
          const link = links.find(existsSync);
          return link ? realpath(link) : "";
        },
        write: (path) => this.run("omarchy", "theme", "bg", "set", path),
      },
      font: {
        // It splices the name into sed scripts and XML, where these characters would damage the user's files.
        choices: async () =>
          linesOf(await this.ask("omarchy", "font", "list")).filter((font) => !/[/\\&"<>]/.test(font)),
        read: () => this.ask("omarchy", "font", "current"),
        write: (font) => this.run("omarchy", "font", "set", font),
      },
    };
  }

  private toggles(): Settings {
    const enabled = async (...words: string[]): Promise<boolean> =>
      v.parse(toggleState, await this.ask("omarchy", "toggle", ...words)).enabled;
    return {
      night_light: {
        read: () => enabled("nightlight", "--status"),
        write: async (on) => {
          await this.run("omarchy", "toggle", "nightlight");
          // From any temperature but its own daylight one, such as hyprsunset's neutral 6000 K, it goes to daylight first.
          if (on && !(await enabled("nightlight", "--status"))) await this.run("omarchy", "toggle", "nightlight");
        },
      },
      // What its `on` and `off` mean differs between releases.
      bar: {
        read: async () => !existsSync(join(homedir(), ".local/state/omarchy/toggles/bar-off")),
        write: () => this.run("omarchy", "toggle", "bar"),
      },
      do_not_disturb: {
        read: async () => (await this.ask("omarchy-shell", "notifications", "dndState")) === "on",
        write: (on) => this.run("omarchy-shell", "notifications", "setDnd", on ? "on" : "off"),
      },
      stay_awake: {
        read: () => enabled("idle", "status"),
        write: (on) => this.run("omarchy", "toggle", "idle", on ? "stay-awake" : "allow-idle"),
      },
    };
  }

  private ask(...argv: string[]): Promise<string> {
    return outputOf({ argv, package: "omarchy" }, this.context);
  }

  /** For scripts that change things. Killing one could leave half a theme. */
  private async run(...argv: string[]): Promise<void> {
    await outputOf({ argv, package: "omarchy", timeoutMs: CHANGE_MS, lasting: true }, this.context);
  }
}
