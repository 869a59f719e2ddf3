import { isUtf8 } from "node:buffer";
import type { Subprocess } from "bun";
import { withDeadline } from "../base/deadline";
import { Failure, quoted } from "../base/failure";
import { type Result, verdict } from "../base/reply";
import { Semaphore } from "../base/semaphore";
import { CLIPBOARD_LIMIT, clipboardTypes, readClipboard } from "../wayland/clipboard";
import type { Desktop } from "./desktop";

const HOLDER_LIMIT_MS = 10_000;
/** The SDK's clients hang up on a message of 10 MiB. */
const RESULT_LIMIT = 10_400_000;

/** Our link to the `hold-clipboard` process, started at the first write and kept for the next. */
class Holder implements Disposable {
  readonly writes = new Semaphore();
  private child: Subprocess | undefined;
  private answer: ((outcome: unknown) => void) | undefined;

  constructor(private readonly desktop: Desktop) {}

  async hold(bytes: Uint8Array): Promise<unknown> {
    if (!this.child || this.child.killed) this.child = this.start((await this.desktop.wayland()).path);
    const { child } = this;
    const answered = new Promise((resolve) => (this.answer = resolve));
    try {
      child.send(bytes);
      return await withDeadline(
        answered,
        HOLDER_LIMIT_MS,
        "The clipboard may not have been written: the compositor did not answer.",
      );
    } catch (error) {
      child.kill("SIGKILL");
      this.child = undefined;
      throw error;
    }
  }

  private start(display: string): Subprocess {
    const script = Bun.isStandaloneExecutable ? [] : ["--no-env-file", "--config=/dev/null", Bun.main];
    // /proc/self/exe still runs after an update has replaced our file.
    const child = Bun.spawn([`/proc/${process.pid}/exe`, ...script, "hold-clipboard"], {
      argv0: "umbriel-mcp",
      env: {
        WAYLAND_DISPLAY: display,
        XDG_RUNTIME_DIR: this.desktop.env.XDG_RUNTIME_DIR,
        LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH,
      },
      cwd: "/",
      // With none of our pipes, so that nobody who waits for them to close waits for it.
      stdio: ["ignore", "ignore", "ignore"],
      detached: true,
      ipc: (outcome) => this.answer?.(outcome),
      onExit: () => void (this.child === child && this.answer?.("exited")),
    });
    child.unref();
    return child;
  }

  [Symbol.dispose](): void {
    this.child?.disconnect();
  }
}

function createHolder(desktop: Desktop): Holder {
  return new Holder(desktop);
}

function lengthOf(text: string): string {
  const count = text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
  return `${count} ${count === 1 ? "character" : "characters"}`;
}

export function writeClipboardText(desktop: Desktop, text: string, signal: AbortSignal): Promise<Result> {
  if (!text.isWellFormed()) throw new Failure("Nothing was written: the text holds half of a surrogate pair.");
  const bytes = Buffer.from(text);
  if (bytes.length > CLIPBOARD_LIMIT) throw new Failure(`Nothing was written: the limit is ${CLIPBOARD_LIMIT} bytes.`);
  const holder = desktop.once(createHolder);
  return holder.writes.run(async () => {
    const connection = await desktop.wayland();
    const [typeBefore] = await clipboardTypes(connection);
    signal.throwIfAborted();
    if ((await holder.hold(bytes)) === "unchanged")
      return verdict("unchanged", `the clipboard already holds these ${lengthOf(text)}.`);
    const before = typeBefore ? quoted(typeBefore) : "nothing";
    const readBack = await readClipboard(connection, signal).catch(() => undefined);
    return readBack?.equals(bytes)
      ? verdict("confirmed", `the clipboard held ${before}, and now holds ${lengthOf(text)}.`)
      : verdict(
          "not_confirmed",
          `the clipboard held ${before}, and does not read back as written. Another program may have replaced it.`,
        );
  });
}

export async function readClipboardText(desktop: Desktop, signal: AbortSignal): Promise<string> {
  const bytes = await readClipboard(await desktop.wayland(), signal);
  if (bytes.length === 0) throw new Failure("The clipboard is empty.");
  if (!isUtf8(bytes)) throw new Failure("The clipboard's text is not valid UTF-8.");
  const text = bytes.toString();
  let shown = text;
  for (let size = encodedSize(shown); size > RESULT_LIMIT; size = encodedSize(shown)) {
    shown = shown.slice(0, Math.floor((shown.length * RESULT_LIMIT) / size) - 1);
  }
  return shown.length === text.length
    ? text
    : `${shown}\n[Cut: only the first ${lengthOf(shown)} of ${lengthOf(text)} fit in a result.]`;
}

function encodedSize(text: string): number {
  return Buffer.byteLength(JSON.stringify(text));
}
