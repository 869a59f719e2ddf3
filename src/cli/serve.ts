import type { Options } from "../base/options";
import { shutDown, shutDownOnSignals } from "../base/shutdown";
import { serveStdio } from "../mcp/server";

export async function serve(options: Options): Promise<void> {
  shutDownOnSignals();
  // A stray rejection must not end the process while it may be holding a key.
  process.on("unhandledRejection", (error) => console.error(error));
  process.on("uncaughtException", (error) => {
    console.error(error);
    shutDown(1);
  });
  await serveStdio(options);
  await shutDown(0);
}
