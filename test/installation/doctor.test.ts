import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { installAdvice } from "../../src/base/distribution";
import { compositorFix } from "../../src/health/checks";
import { connect } from "../support/client";
import { configHome } from "../support/config";
import { COMPOSITOR, startDesktop } from "../support/desktop";
import { EXECUTABLE, scratchMachine } from "../support/machine";
import { startStandIn } from "../support/umbriel-stand-in";

const desktop = await startDesktop({ outputs: [{ width: 800, height: 600 }] });
const machine = scratchMachine();
// A release that cannot be fetched must not make the machine unready.
const releases = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("", { status: 503 }) });
afterAll(async () => {
  releases.stop(true);
  machine[Symbol.dispose]();
  await desktop.stop();
});

const WAYLAND = ["virtual pointer", "virtual keyboard", "capture", "clipboard"];

const doctor = (env, ...flags) =>
  machine.run([EXECUTABLE, "doctor", ...flags], { env: { ...env, UMBRIEL_MCP_RELEASES: releases.url.href } });

/** The failed findings by name. */
async function failures(env) {
  const { code, stdout } = await doctor(env, "--json");
  const { ready, findings } = JSON.parse(stdout);
  expect([code, ready]).toEqual([1, false]);
  return Object.fromEntries(
    findings.filter(({ status }) => status === "fail").map((finding) => [finding.name, finding]),
  );
}

test("on a real desktop, everything is ready", async () => {
  const { code, stdout } = await doctor(desktop.env);
  const passed = stdout.match(/(?<=^\[ok\] )[^:]+/gm);
  expect(passed).toEqual(["libwayland-client", "libxkbcommon", "compositor", ...WAYLAND, "OCR", "wf-recorder"]);
  expect(stdout).toContain("gave a 800x600 picture");
  expect(stdout).toMatch(/\[note\] release: Could not look.*503/);
  expect(code).toBe(0);
});

test("health_check gives the same findings, then the config and the services", async () => {
  // A real Umbriel's config is judged by its command.
  await using home = configHome("", COMPOSITOR === "umbriel" ? "real" : "typed");
  const env = { ...desktop.env, HOME: home.home, PATH: `${home.home}/bin:${desktop.env.PATH}` };
  await using client = await connect(env, { args: ["--profile", "read-only"] });
  const [shared] = (await doctor(desktop.env)).stdout.split("[note] release");
  const text = await client.ok("health_check");
  expect(text).toStartWith(`${shared}[ok] compositor config: no errors reported\n[ok] optional services: `);
  expect(text).toMatch(/\[note\] bluetooth: .* is not running\n {2}fix: /);
});

test("with no desktop, each problem has its own line and a fix", async () => {
  const { code, stdout } = await doctor({});
  const failed = [...stdout.matchAll(/^\[fail\] ([^:]+): .+\n {2}fix: .+/gm)].map(([, name]) => name);
  expect(failed).toEqual(["compositor", ...WAYLAND, "wf-recorder"]);
  expect(code).toBe(1);
});

test("names wf-recorder's package when only that is missing", async () => {
  const failed = await failures({ ...desktop.env, PATH: machine.env.PATH });
  expect(Object.values(failed)).toMatchObject([{ name: "wf-recorder", fix: installAdvice("wf-recorder") }]);
});

test.each([
  ["libxkbcommon", { arch: "libxkbcommon", debian: "libxkbcommon0", fedora: "libxkbcommon" }, []],
  ["libwayland-client", { arch: "wayland", debian: "libwayland-client0", fedora: "libwayland-client" }, WAYLAND],
])("names the package of a %s that does not load", async (name, packages, dependants) => {
  const LD_LIBRARY_PATH = join(machine.write(`${name}/${name}.so.0`, "not a library"), "..");
  const failed = await failures({ ...desktop.env, LD_LIBRARY_PATH });
  expect(Object.keys(failed)).toEqual([name, ...dependants]);
  expect(failed[name].fix).toBe(installAdvice(packages));
});

test("on a stand-in Umbriel, names the dialect, each missing protocol and the config's errors", async () => {
  await using umbriel = await startStandIn("typed");
  await using home = configHome("[layout]\nno_such_key = 1\n");
  const env = { ...home.env, ...umbriel.env, PATH: home.env.PATH, HOME: home.home };
  const failed = await failures(env);
  expect(Object.keys(failed)).toEqual(WAYLAND);
  expect(failed.capture.fix).toStartWith("wake the screen");
  expect(failed.clipboard.detail).toContain("ext_data_control_manager_v1 or zwlr_data_control_manager_v1");
  await using client = await connect({ ...env, DBUS_SYSTEM_BUS_ADDRESS: desktop.env.DBUS_SYSTEM_BUS_ADDRESS });
  const text = await client.ok("health_check");
  expect(text).toContain("[ok] compositor: Umbriel (typed actions)");
  expect(text).toMatch(/\[note\] compositor config: .*no_such_key/);
});

test.each([
  ["arch", "umbriel-git"],
  ["debian", "sudo apt install umbriel"],
  ["fedora", "sudo dnf install umbriel-nightly"],
  [null, "install Umbriel (docs"],
])("with no compositor on %p, advises %p", (family, advice) => {
  expect(compositorFix(false, family)).toContain(advice);
});
