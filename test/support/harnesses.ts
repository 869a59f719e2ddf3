import { join } from "node:path";
import { npmPackages, OFFLINE } from "./cache";
import { scratchMachine } from "./machine";

const PACKAGES = [
  "@earendil-works/pi-coding-agent@1.11.0",
  "@anthropic-ai/claude-code@2.1.358",
  "@openai/codex@0.177.4",
  "@google/gemini-cli@0.72.0",
  "opencode-ai@1.19.5",
];

const packages = await npmPackages("harnesses", PACKAGES);

/** A scratch machine with umbriel-mcp and a private copy of one real harness. */
export function machineWith(program) {
  const machine = scratchMachine(["sh", "env"]);
  machine.link(program, join(packages, ".bin", program));
  // Bun stands in for the recent Node that some of them need.
  machine.link("node", process.execPath);
  machine.place();
  return Object.assign(machine, { offline: (argv, options) => machine.run([...OFFLINE, ...argv], options) });
}

/** Speaks JSON lines with a child: `send` writes one, and `messages` yields each that it prints. */
export function jsonLines(child) {
  async function* messages() {
    let pending = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      const lines = (pending + text).split("\n");
      pending = lines.pop();
      yield* lines.map((line) => JSON.parse(line));
    }
    throw new Error(`It ended early: ${await child.stderr.text()}`);
  }
  return {
    send: (message) => child.stdin.write(`${JSON.stringify(message)}\n`),
    messages: messages(),
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      await child.exited;
    },
  };
}
