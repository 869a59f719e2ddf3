import { statSync } from "node:fs";
import { join } from "node:path";
import { version } from "../package.json";
import { connect } from "../test/support/client";
import { startDesktop } from "../test/support/desktop";
import { EXECUTABLE, INSTALLER_NEEDS, mustRun, scratchMachine } from "../test/support/machine";
import { ARCHITECTURE, startPublisher } from "../test/support/publisher";
import { measure, median, residentMegabytes } from "./support";

const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "0" } };
const INITIALIZE = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;

async function succeed(machine, argv, options = {}) {
  const { code, output } = await machine.run(argv, options);
  if (code !== 0) throw new Error(`${argv.join(" ")} failed: ${output}`);
}

async function startOnce(machine, program) {
  const start = performance.now();
  const server = machine.start([program], { stdin: "pipe" });
  server.stdin.write(INITIALIZE);
  await server.stdout.getReader().read();
  const figures = { ms: performance.now() - start, megabytes: residentMegabytes(server.pid) };
  server.kill("SIGKILL");
  await server.exited;
  return figures;
}

async function startUp(report, machine) {
  const bare = join(machine.root, "bare");
  const flags = ["--compile", "--minify", "--bytecode", "--format=esm", "--outfile", bare];
  await mustRun([process.execPath, "build", ...flags, join(import.meta.dir, "peers/bare-server.ts")]);
  const runs = [];
  for (let run = 0; run < 40; run++) runs.push([await startOnce(machine, EXECUTABLE), await startOnce(machine, bare)]);
  const figure = (side, name) => median(runs.map((pair) => pair[side][name]));
  const peer = (name) => ({ name: "a bare SDK server", value: figure(1, name) });
  report.row("Start to the `initialize` reply", figure(0, "ms"), { peer: peer("ms"), atMost: 1.5 * figure(1, "ms") });
  report.row("Memory at that reply", figure(0, "megabytes"), { unit: "MB", peer: peer("megabytes") });

  await using client = await connect(machine.env);
  await client.client.listTools();
  report.row("Idle memory, after `tools/list`", residentMegabytes(client.pid), { unit: "MB", atMost: 60 });
}

async function upkeep(report, machine) {
  const timed = (args, options = {}) => measure(() => succeed(machine, [EXECUTABLE, ...args]), options);
  for (const flag of ["--version", "--help"]) report.row(`\`${flag}\``, await timed([flag]), { atMost: 15 });
  report.row("`completions zsh`", await timed(["completions", "zsh"]));
  machine.standIn("pi");
  report.row("`install pi`, less pi's own time", await timed(["install", "pi"]));
  for (const count of [2, 20_000]) {
    const others = Array.from({ length: count }, (_, index) => [`server${index}`, { command: "other" }]);
    const config = JSON.stringify(
      { mcpServers: Object.fromEntries([...others, ["umbriel", { command: "umbriel-mcp" }]]) },
      null,
      2,
    );
    const before = () => machine.write(".cursor/mcp.json", config);
    report.row(
      `\`uninstall\`, beside ${count} other servers`,
      await timed(["uninstall", "--yes", "--keep-binary"], { before, runs: 9 }),
    );
  }
}

async function health(report, machine, address) {
  await using desktop = await startDesktop();
  const env = { ...desktop.env, UMBRIEL_MCP_RELEASES: address };
  report.row("`doctor`", await measure(() => succeed(machine, [EXECUTABLE, "doctor"], { env }), { runs: 9 }));
  await using client = await connect(desktop.env);
  report.row("`health_check`", await measure(() => client.ok("health_check"), { runs: 9 }));
}

async function releases(report, publisher) {
  using machine = scratchMachine([...INSTALLER_NEEDS, "minisign"]);
  await publisher.release(version);
  const old = await publisher.build("0.0.1");
  const options = { runs: 5, warmUps: 1, before: () => machine.place(old) };
  const archive = `${publisher.address}/download/v${version}/umbriel-mcp-v${version}-${ARCHITECTURE}-linux.tar.gz`;
  const byHand = `curl -fsSLo archive ${archive} && sha256sum archive && tar -xzf archive`;
  const peer = {
    name: "curl, sha256sum and tar",
    value: await measure(() => succeed(machine, ["sh", "-c", byHand]), options),
  };
  report.row("`update`, over loopback", await measure(() => succeed(machine, ["umbriel-mcp", "update"]), options), {
    peer,
  });
  report.row("`update --check`", await measure(() => succeed(machine, ["umbriel-mcp", "update", "--check"])));
}

export default async function commands(report) {
  using machine = scratchMachine();
  report.row("The executable's size", statSync(EXECUTABLE).size / 1e6, {
    unit: "MB",
    peer: { name: "Bun alone", value: statSync(process.execPath).size / 1e6 },
  });
  await startUp(report, machine);
  await upkeep(report, machine);
  const publisher = await startPublisher();
  try {
    await releases(report, publisher);
    await health(report, machine, publisher.address);
  } finally {
    publisher.stop();
  }
}
