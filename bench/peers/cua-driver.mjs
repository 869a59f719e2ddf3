// Runs under Node, as cua-driver's users do. Each input line is a call; each output line is how long it took in-process.
import { createInterface } from "node:readline";

const { CuaDriver } = await import(process.argv[2]);
const driver = CuaDriver.create(undefined);
for await (const line of createInterface({ input: process.stdin })) {
  const [tool, input] = JSON.parse(line);
  const start = performance.now();
  const { isError, text } = await driver.callTool(tool, JSON.stringify(input));
  console.log(JSON.stringify({ ms: performance.now() - start, error: isError ? text : undefined }));
}
process.exit();
