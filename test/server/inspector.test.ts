import { expect, test } from "bun:test";
import { join } from "node:path";
import { npmPackages, OFFLINE } from "../support/cache";
import { connect, SERVER } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openRecordingFoot } from "../support/programs";
import { eventually } from "../support/until";

test("the MCP Inspector's command line lists and calls the tools", async () => {
  const inspector = join(
    await npmPackages("inspector", ["@modelcontextprotocol/inspector@2.19.0"]),
    ".bin/mcp-inspector",
  );
  await using desktop = await startDesktop();
  await using client = await connect(desktop.env);
  const foot = await openRecordingFoot(desktop, client);
  const inspect = (...args) =>
    Bun.spawn([...OFFLINE, inspector, "--cli", ...SERVER, ...args], {
      env: desktop.env,
      stderr: "ignore",
    }).stdout.json();
  const call = (tool, ...args) =>
    inspect("-e", `XDG_RUNTIME_DIR=${desktop.folder}`, "--method", "tools/call", "--tool-name", tool, ...args);

  expect((await inspect("--method", "tools/list")).tools).toEqual((await client.client.listTools()).tools);
  expect((await call("screenshot", "--tool-arg", "max_width=320")).content).toMatchObject([
    { type: "image" },
    { text: expect.stringMatching(/^320x180/) },
  ]);
  await call("type_text", "--tool-arg", "text=inspected", `window_id=${foot.id}`);
  await eventually(() => expect(foot.received()).toBe("inspected"));
}, 600_000);
