// The floor for start-up and memory: the SDK's server with no tools.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

await new Server({ name: "bare", version: "0" }, { capabilities: { tools: {} } }).connect(new StdioServerTransport());
