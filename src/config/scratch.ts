import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { randomHex } from "../base/random";
import { onShutdown } from "../base/shutdown";

/** Temporary files, removed on disposal or shutdown. */
export class Scratch implements Disposable {
  private readonly paths: string[] = [];
  private readonly forget = onShutdown(() => this[Symbol.dispose]());

  /** An unused name in `folder`. Also clears away what killed servers left there. */
  reserve(folder: string, name: string): string {
    for (const entry of readdirSync(folder)) {
      const pid = entry.startsWith(`.${name}.`) && /\.umbriel-mcp-(\d+)-[0-9a-f]{8}$/.exec(entry)?.[1];
      if (pid && !existsSync(`/proc/${pid}`)) rmSync(join(folder, entry), { force: true });
    }
    const path = join(folder, `.${name}.umbriel-mcp-${process.pid}-${randomHex(4)}`);
    this.paths.push(path);
    return path;
  }

  [Symbol.dispose](): void {
    this.forget();
    for (const path of this.paths) rmSync(path, { force: true });
  }
}
