import { rmSync } from "node:fs";
import { join } from "node:path";
import { DESKTOP_VARIABLES, without } from "../../src/desktop/environment";
import { connect, ROOT } from "../../test/support/client";

const picture = join(ROOT, "dist/demo.png");
rmSync(picture, { force: true });

// Pointing it at a folder with no sockets keeps even a look at the user's desktop out of reach.
const env = { ...without(process.env, DESKTOP_VARIABLES), XDG_RUNTIME_DIR: join(ROOT, "dist"), LC_ALL: "C.UTF-8" };
await using client = await connect(env, { args: ["--desktop", "private"] });

async function show(tool: string, input: object): Promise<string> {
  const start = performance.now();
  const text = await client.ok(tool, input);
  console.log(`\n> ${tool} ${JSON.stringify(input)}  (${Math.round(performance.now() - start)} ms)\n${text}`);
  return text;
}

await show("launch_app", { command: "PS1='$ ' foot --font=monospace:size=28 sh", timeout_ms: 30_000 });
const { id } = JSON.parse(await show("get_active_window", {}));
await show("type_text", { window_id: id, text: 'echo "Grüße from an agent: six times seven is $((6 * 7))"\n' });
const found = await show("wait_for_text", { window_id: id, target: "seven is 42", timeout_ms: 30_000 });
if (found.startsWith("no match")) throw new Error("The terminal did not show the answer.");
await show("screenshot", { save_to: picture });
