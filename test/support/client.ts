import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export const ROOT = join(import.meta.dir, "../..");

/** The compiled executable. With TEST_SOURCE=1 the source runs in its place, which saves a build while developing. */
export const SERVER = process.env.TEST_SOURCE
  ? [process.execPath, join(ROOT, "src/main.ts")]
  : [join(ROOT, "dist/umbriel-mcp")];

/**
 * Starts a server in `env` and connects the SDK's client. With `elicit`, a function from the request's params to its
 * result, the client offers dialogs.
 */
export async function connect(env, { args = [], elicit = undefined, command = SERVER, cwd = undefined } = {}) {
  const capabilities = elicit ? { elicitation: { form: {} } } : {};
  const client = new Client({ name: "test", version: "0" }, { capabilities });
  if (elicit) client.setRequestHandler(ElicitRequestSchema, (request, extra) => elicit(request.params, extra));
  const transport = new StdioClientTransport({
    command: command[0],
    args: [...command.slice(1), ...args],
    env,
    cwd,
    maxBufferSize: 128 * 1024 * 1024,
  });
  await client.connect(transport);

  /** `{ text, image, isError }`, where `image` is the JPEG's bytes. `options` are the SDK's, such as `signal`. */
  async function call(name, input = {}, options = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input }, undefined, {
      timeout: 300_000,
      ...options,
    });
    const image = content.find(({ type }) => type === "image");
    const text = content.find(({ type }) => type === "text").text;
    return { text, image: image && Buffer.from(image.data, "base64"), isError: isError ?? false };
  }

  async function textOf(name, input, shouldFail) {
    const { text, isError } = await call(name, input);
    if (isError !== shouldFail) throw new Error(`${name} ${isError ? "failed" : "should have failed"}: ${text}`);
    return text;
  }

  return {
    client,
    pid: transport.pid,
    call,
    /** The text of a call that must succeed. */
    ok: (name, input = {}) => textOf(name, input, false),
    /** The text of a call that must fail. */
    fails: (name, input = {}) => textOf(name, input, true),
    json: async (name, input = {}) => JSON.parse(await textOf(name, input, false)),
    close: () => client.close(),
    [Symbol.asyncDispose]: () => client.close(),
  };
}
