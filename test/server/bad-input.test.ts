import { expect, test } from "bun:test";
import fc from "fast-check";
import { connect } from "../support/client";
import { startDesktop } from "../support/desktop";
import { scratchMachine } from "../support/machine";
import { openFoot } from "../support/programs";

const EXTREMES = [
  ...[null, true, "", " ", "\0", "\ud800", "-rf", "a\nb", "%s'\"\\", "🙂".repeat(5000), "self", "__proto__", "e1"],
  ...[0, 1, -1, 0.5, 2 ** 31, -(2 ** 53), 1e308, "1e999"],
  ...[[], {}, [[]], [null], { constructor: 1 }, JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`)],
];

/** Values that fit the schema, so that the tool itself is reached, mixed with values that do not. */
function valuesFor(schema) {
  const fitting = {
    string: () => (schema.enum ? fc.constantFrom(...schema.enum) : fc.string({ unit: "binary", maxLength: 8 })),
    integer: () => fc.integer({ min: schema.minimum ?? -3000, max: Math.min(schema.maximum ?? 3000, 3000) }),
    number: () => fc.double({ min: -2, max: 2, noNaN: true }),
    boolean: () => fc.boolean(),
    array: () => fc.array(valuesFor(schema.items), { maxLength: 3 }),
    object: () => objectsFor(schema),
  }[schema.type];
  return fc.oneof(
    { weight: 3, arbitrary: fitting?.() ?? fc.jsonValue({ maxDepth: 2 }) },
    { weight: 1, arbitrary: fc.constantFrom(...EXTREMES) },
  );
}

function objectsFor({ properties = {}, required = [] }) {
  const keys = Object.keys(properties);
  return fc.subarray(keys, { maxLength: Math.min(3, keys.length) }).chain((some) => {
    return fc.record(Object.fromEntries([...required, ...some].map((key) => [key, valuesFor(properties[key])])));
  });
}

test("no tool crashes, hangs or fails without a reason, whatever its arguments", async () => {
  await using desktop = await startDesktop({ outputs: [{ width: 800, height: 600 }] });
  using machine = scratchMachine();
  // No program on PATH, and under no-exec, so that random text is never run.
  await using client = await connect({ ...desktop.env, PATH: machine.env.PATH }, { args: ["--profile", "no-exec"] });
  const unexpected = [];
  for (const { name, inputSchema } of (await client.client.listTools()).tools) {
    if ((await client.json("list_windows")).length === 0) await openFoot(desktop, client);
    for (const sample of fc.sample(objectsFor(inputSchema), { seed: 2027, numRuns: 30 })) {
      const brief = Object.fromEntries(
        ["timeout_ms", "delay_ms"].filter((key) => key in inputSchema.properties).map((key) => [key, 0]),
      );
      const { text } = await client.call(name, { ...sample, ...brief }, { timeout: 60_000 });
      if (text === "" || text.includes("Unexpected error"))
        unexpected.push([name, JSON.stringify(sample).slice(0, 200), text]);
    }
  }
  expect(unexpected).toEqual([]);
  expect(await client.json("list_outputs")).toHaveLength(1);
}, 600_000);
