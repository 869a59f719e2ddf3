import { expect, mock, test } from "bun:test";
import { applyChanges } from "./change";

test("writes nothing once cancelled, even while the old value was being read", async () => {
  const cancel = new AbortController();
  const write = mock(async () => {});
  const read = async () => cancel.abort(new Error("Stopped."));
  const { text } = await applyChanges([{ label: "bar", wanted: true, read, write }], cancel.signal);
  expect(text).toBe("not_confirmed: bar: Stopped.");
  expect(write).not.toHaveBeenCalled();
});
