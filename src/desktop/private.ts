import { chownSync, closeSync, existsSync, mkdtempSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Subprocess } from "bun";
import { sleep } from "../base/deadline";
import { installAdvice } from "../base/distribution";
import { Failure, messageOf } from "../base/failure";
import { parseEnvironment, startTicksOf } from "../base/processes";
import { type Environment, findProgram } from "../base/program";
import { DESKTOP_VARIABLES, without } from "./environment";
import type { DesktopPlan, PrivateCompositor } from "./private-compositor";
import { privateSway } from "./private-sway";
import { privateUmbriel } from "./private-umbriel";

const NOBODY = 65534;
const START_LIMIT_MS = 30_000;
const NOT_INHERITED = [
  ...DESKTOP_VARIABLES,
  "WAYLAND_SOCKET",
  "NOTIFY_SOCKET",
  "XDG_ACTIVATION_TOKEN",
  "TMUX",
  "NO_AT_BRIDGE",
  "GTK_A11Y",
];

/**
 * Waits for our end of its input to close, which happens even when we are killed. It then ends the process groups that
 * we wrote there and everything that still has the desktop's runtime folder in its environment, and removes the folder.
 */
const JANITOR = `
told=$(cat)
groups=$(echo "$told" | while read -r pid started; do
  [ "$(sed 's/.*) //' "/proc/$pid/stat" | cut -d' ' -f20)" = "$started" ] && echo "$pid"
done)
members() { grep -lzxF "XDG_RUNTIME_DIR=$1" /proc/[0-9]*/environ | cut -d/ -f3; }
for signal in TERM CONT 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 KILL; do
  for group in $groups; do kill -s $signal -- "-$group"; done
  left=$(members "$1")
  [ -n "$left" ] || break
  kill -s $signal $left
  sleep 0.05
done
for group in $groups; do kill -s KILL -- "-$group"; done
rm -rf --one-file-system "$1"`;

/** A headless desktop with its own runtime folder and session bus. Nothing of it outlives this process. */
export class PrivateDesktop {
  // Not TMPDIR: a socket's path must stay under 108 bytes.
  readonly folder = mkdtempSync("/tmp/umbriel-mcp-");
  env: Environment = {
    ...without(process.env, NOT_INHERITED),
    XDG_RUNTIME_DIR: this.folder,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${this.folder}/bus`,
    XDG_SESSION_TYPE: "wayland",
    // Chromium and Qt offer an accessibility tree only when told to.
    ACCESSIBILITY_ENABLED: "1",
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
  };
  private readonly janitor = Bun.spawn(["/bin/sh", "-c", JANITOR, "umbriel-mcp-janitor", this.folder], {
    env: { PATH: "/usr/bin:/bin:/run/current-system/sw/bin" },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  private process: Subprocess | undefined;

  constructor(
    private readonly compositor: PrivateCompositor,
    private readonly plan: DesktopPlan,
  ) {}

  get running(): boolean {
    return this.process?.exitCode === null && this.process.signalCode === null;
  }

  get pid(): number | undefined {
    return this.process?.pid;
  }

  async start(): Promise<void> {
    await this.startCompositor();
    const daemon = findProgram("dbus-daemon");
    const advice = installAdvice({ arch: "dbus", debian: "dbus-daemon", fedora: "dbus-daemon" });
    if (!daemon) throw new Failure(`dbus-daemon is not installed: ${advice}`);
    const address = `--address=${this.env.DBUS_SESSION_BUS_ADDRESS}`;
    await this.startAndAwait([daemon, "--session", "--nofork", address], this.env, "bus");
  }

  /** Starts the compositor, or starts it again in the same folder. */
  async startCompositor(): Promise<void> {
    const { compositor, plan, folder } = this;
    const program = findProgram(compositor.program);
    if (!program) throw new Failure(`${compositor.program} is not installed`);
    const report = `environment-${Date.now()}`;
    const startup = `env -0 > ${folder}/new && mv ${folder}/new ${folder}/${report}`;
    const configPath = join(folder, "compositor.conf");
    writeFileSync(configPath, `${compositor.config(plan, startup)}\n`, { mode: 0o644 });
    const uid = compositor.refusesRoot && process.getuid?.() === 0 ? NOBODY : undefined;
    if (uid) for (const path of [folder, configPath]) chownSync(path, uid, uid);
    const env = {
      // With a display in its environment, a compositor would open a window there.
      ...without(this.env, ["WAYLAND_DISPLAY", "DISPLAY", "SWAYSOCK"]),
      ...compositor.env,
      // That user has neither, and a terminal needs both.
      ...(uid ? { HOME: folder, SHELL: "/bin/sh" } : {}),
      WLR_BACKENDS: "headless",
      WLR_LIBINPUT_NO_DEVICES: "1",
      WLR_HEADLESS_OUTPUTS: String(plan.outputs.length),
    };
    this.process = await this.startAndAwait([program, ...compositor.args(configPath, startup)], env, report, uid);
    const reported = parseEnvironment(readFileSync(join(folder, report), "utf8"));
    for (const name of DESKTOP_VARIABLES) if (reported[name]) this.env[name] = reported[name];
  }

  /** As our own user, which the compositor's may not be. */
  spawn(command: string): void {
    const child = Bun.spawn(["/bin/sh", "-c", command], {
      env: this.env,
      stdio: ["ignore", "ignore", "ignore"],
      detached: true,
    });
    child.unref();
    this.entrust(child);
  }

  /** Chromium overwrites its environment, so the janitor needs its pid. The start time tells a reused pid apart. */
  private entrust({ pid }: Subprocess): void {
    this.janitor.stdin.write(`${pid} ${startTicksOf(pid)}\n`);
    this.janitor.stdin.flush();
  }

  async stop(): Promise<void> {
    this.janitor.stdin.end();
    await this.janitor.exited;
  }

  private async startAndAwait(argv: string[], env: Environment, file: string, uid?: number): Promise<Subprocess> {
    const logPath = join(this.folder, "log");
    const log = openSync(logPath, "a");
    const child = Bun.spawn(argv, { env, cwd: "/", stdio: ["ignore", log, log], detached: true, uid, gid: uid });
    closeSync(log);
    this.entrust(child);
    const deadline = performance.now() + START_LIMIT_MS;
    while (!existsSync(join(this.folder, file))) {
      if (child.exitCode !== null || child.signalCode !== null || performance.now() > deadline) {
        throw new Failure(`${argv[0]} did not start: ${readFileSync(logPath, "utf8").trim().slice(-400)}`);
      }
      await sleep(3);
    }
    return child;
  }
}

/** Starts the first of `compositors` that can run here. */
export async function startPrivateDesktop(
  plan: DesktopPlan = { outputs: [{ width: 1920, height: 1080 }], config: "" },
  compositors: PrivateCompositor[] = [privateUmbriel, privateSway],
): Promise<PrivateDesktop> {
  const problems: string[] = [];
  for (const compositor of compositors) {
    const desktop = new PrivateDesktop(compositor, plan);
    try {
      await desktop.start();
      return desktop;
    } catch (error) {
      problems.push(messageOf(error));
      await desktop.stop();
    }
  }
  const advice = findProgram("sway") ? "" : ` To get sway: ${installAdvice("sway")}`;
  throw new Failure(`No private desktop could be started. ${problems.join("; ")}.${advice}`);
}
