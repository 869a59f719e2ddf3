import { expect, test } from "bun:test";
import { connect } from "../support/client";
import { startDesktop } from "../support/desktop";
import { startNoctalia } from "../support/laptop-shells";
import { openFoot } from "../support/programs";

test("a lock that only Noctalia reports refuses input and window capture", async () => {
  await using desktop = await startDesktop();
  await using client = await connect(desktop.env);
  const { id } = await openFoot(desktop, client);
  await client.ok("switch_workspace", { workspace: "next_empty" });
  await using stack = new AsyncDisposableStack();
  const noctalia = await startNoctalia({ env: desktop.env, stack });
  await client.ok("mouse_click", { x: 5, y: 5 });
  noctalia.state.locked = true;
  expect(await client.fails("mouse_click", { x: 5, y: 5 })).toContain("screen is locked");
  expect(await client.fails("screenshot", { window_id: id })).toContain("screen is locked");
});
