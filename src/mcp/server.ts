import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../package.json";
import { within } from "../base/deadline";
import type { Options } from "../base/options";
import type { Answer, Question, Result } from "../base/reply";
import type { Dispatcher } from "./dispatcher";
import { INSTRUCTIONS } from "./instructions";
import { LineTransport } from "./transport";

const PROGRESS_EVERY_MS = 2000;
/** After the end of input, time for quick calls to be answered, as when requests are piped in from a file. */
const LAST_CALLS_MS = 500;

/** Serves MCP on stdio until the end of input. */
export async function serveStdio(options: Options): Promise<void> {
  const server = new Server(
    { name: "umbriel-mcp", version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  // The tools load after `initialize` has been answered.
  let loading: Promise<Dispatcher> | undefined;
  const dispatcher = (): Promise<Dispatcher> => {
    loading ??= import("./dispatcher").then(({ Dispatcher }) => new Dispatcher(options));
    return loading;
  };

  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: (await dispatcher()).list() }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const report = (): void => {
      if (progressToken === undefined) return;
      progress += PROGRESS_EVERY_MS / 1000;
      sendNotification({ method: "notifications/progress", params: { progressToken, progress } }).catch(() => {});
    };
    const reporting = setInterval(report, PROGRESS_EVERY_MS);
    const canAsk = server.getClientCapabilities()?.elicitation?.form;
    const ask = canAsk && ((question: Question, stop: AbortSignal) => askUser(server, question, stop));
    try {
      return rendered(await (await dispatcher()).call(params.name, params.arguments, { signal, ask }));
    } finally {
      clearInterval(reporting);
    }
  });

  const transport = new LineTransport();
  await server.connect(transport);
  await transport.listen();
  await new Promise(setImmediate);
  if (loading) await within((await loading).finished(), LAST_CALLS_MS);
  await new Promise(setImmediate);
  await within(transport.close(), LAST_CALLS_MS).catch(() => {});
}

async function askUser(server: Server, question: Question, signal: AbortSignal): Promise<Answer | undefined> {
  const { message, fields, required, timeoutMs } = question;
  try {
    const requestedSchema = { type: "object" as const, properties: fields, required };
    const { action, content } = await server.elicitInput({ message, requestedSchema }, { timeout: timeoutMs, signal });
    return action === "accept" ? (content ?? {}) : undefined;
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof McpError && error.code === ErrorCode.RequestTimeout)) console.error(error);
    return undefined;
  }
}

function rendered({ text, image, isError }: Result): CallToolResult {
  const content: CallToolResult["content"] = [{ type: "text", text: text.toWellFormed() }];
  if (image) content.unshift({ type: "image", data: image, mimeType: "image/jpeg" });
  return isError ? { content, isError } : { content };
}
