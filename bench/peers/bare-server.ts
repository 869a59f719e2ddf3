// The least that an MCP server on the same SDK can be.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

await new Server({ name: "bare", version: "0" }, { capabilities: { tools: {} } }).connect(new StdioServerTransport());
