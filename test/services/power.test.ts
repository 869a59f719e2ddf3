import { afterEach, beforeEach, expect, test } from "bun:test";
import { startLaptop } from "../support/laptop";
import {
  addBacklight,
  LOGIN,
  LOGIN_MANAGER,
  LOGIN_SESSION,
  NOTIFICATIONS,
  startLogind,
  startNotifications,
  startPowerProfiles,
} from "../support/laptop-services";
import { installOmarchy, startNoctalia } from "../support/laptop-shells";
import { eventually, until } from "../support/until";

let laptop, client, logind;
beforeEach(async () => {
  laptop = await startLaptop();
  [logind, client] = await Promise.all([startLogind(laptop), laptop.connect()]);
});
afterEach(() => laptop[Symbol.asyncDispose]());

const ENDINGS = { suspend: "Suspend", logout: "TerminateSession", reboot: "Reboot", shutdown: "PowerOff" };
const endingCalls = async () =>
  (await Promise.all(Object.values(ENDINGS).map((member) => logind.calls(LOGIN, member)))).flat();

test("ends nothing without enable_dangerous, or without the full profile", async () => {
  for (const action of Object.keys(ENDINGS))
    expect(await client.fails("power_action", { action })).toContain("enable_dangerous = true");
  laptop.allowDangerous();
  const limited = await laptop.connect({ args: ["--profile", "no-exec"] });
  for (const action of Object.keys(ENDINGS))
    expect(await limited.fails("power_action", { action })).toContain("full profile");
  // Whatever had been scheduled would run before a server exits.
  await Promise.all([client.close(), limited.close()]);
  expect(await endingCalls()).toEqual([]);
});

test("replies first, then asks logind, for this user's desktop session", async () => {
  laptop.allowDangerous();
  for (const [action, member] of Object.entries(ENDINGS)) {
    const server = await laptop.connect();
    // The server dies the moment logind is asked, so a reply sent later would never arrive.
    await logind.define(
      LOGIN,
      LOGIN_MANAGER,
      member,
      action === "logout" ? "s" : "b",
      "",
      `import os; os.kill(${server.pid}, 9)`,
    );
    expect(await server.fails("power_action", { action })).toStartWith(
      `not_confirmed: ${action} was accepted and starts just after this reply`,
    );
    await eventually(async () =>
      expect(await logind.calls(LOGIN, member)).toEqual([[action === "logout" ? "desk" : false]]),
    );
  }
});

test("keeps its word when the client leaves at once", async () => {
  laptop.allowDangerous();
  await client.fails("power_action", { action: "suspend" });
  await client.close();
  await eventually(async () => expect(await endingCalls()).toEqual([[false]]));
});

test("a retry does not put the woken machine back to sleep", async () => {
  laptop.allowDangerous();
  await client.fails("power_action", { action: "suspend" });
  await until(async () => (await endingCalls()).length > 0);
  expect(await client.fails("power_action", { action: "suspend" })).toStartWith("Nothing more was done");
  await client.close();
  expect(await endingCalls()).toEqual([[false]]);
});

test("refuses what logind would not allow, and tells the user of a late failure", async () => {
  laptop.allowDangerous();
  const daemon = await startNotifications(laptop);
  await logind.define(LOGIN, LOGIN_MANAGER, "CanReboot", "", "s", "ret = 'challenge'");
  expect(await client.fails("power_action", { action: "reboot" })).toContain("administrator's password");
  await logind.define(LOGIN, LOGIN_MANAGER, "Suspend", "b", "", "raise dbus.exceptions.DBusException('inhibited')");
  await client.fails("power_action", { action: "suspend" });
  await eventually(async () => expect((await daemon.calls(NOTIFICATIONS, "Notify"))[0][3]).toBe("suspend failed"));
  expect(await client.fails("power_action", { action: "suspend" })).toContain("starts just after");
  expect(await logind.calls(LOGIN, "Reboot")).toEqual([]);
});

test("locks through logind only when a locker answers", async () => {
  expect(await client.fails("power_action", { action: "lock" })).toContain("Treat the screen as unlocked");
  const lock = `objects['${LOGIN}/session/' + args[0]].Set('${LOGIN_SESSION}', 'LockedHint', True)`;
  await logind.define(LOGIN, LOGIN_MANAGER, "LockSession", "s", "", lock);
  expect(await client.ok("power_action", { action: "lock" })).toBe("confirmed: locked false -> true.");
  expect(await logind.calls(LOGIN, "LockSession")).toEqual([["desk"], ["desk"]]);
});

test("locks and ends the session in Omarchy's and Noctalia's own ways", async () => {
  laptop.allowDangerous();
  installOmarchy(laptop);
  const broken = laptop.write(".local/state/omarchy/missing-pam", "");
  expect(await client.fails("power_action", { action: "lock" })).toStartWith("not_confirmed");
  await Bun.file(broken).delete();
  expect(await client.ok("power_action", { action: "lock" })).toStartWith("confirmed");
  await client.fails("power_action", { action: "reboot" });
  await until(() => laptop.read("calls").includes("omarchy system reboot"));
  const { state, received } = await startNoctalia(laptop);
  await client.ok("power_action", { action: "lock" });
  expect(state.locked).toBe(true);
  await client.fails("power_action", { action: "logout" });
  await until(() => received.includes("session logout"));
  expect(await endingCalls()).toEqual([]);
});

test("sets the power profile, which is not dangerous", async () => {
  const daemon = await startPowerProfiles(laptop);
  const [path, name] = ["/net/hadess/PowerProfiles", "net.hadess.PowerProfiles"];
  const input = { action: "power_profile", profile: "power-saver" };
  expect(await client.ok("power_action", input)).toBe('confirmed: power profile "balanced" -> "power-saver".');
  expect(await daemon.get(path, name, "ActiveProfile")).toBe("power-saver");
  await daemon.set(path, name, "Profiles", ["aa{sv}", [{ Profile: "balanced" }]]);
  expect(await client.fails("power_action", { ...input, profile: "performance" })).toContain('Choices: "balanced"');
  expect(await client.fails("power_action", { ...input, action: "lock" })).toContain("Nothing was done");
});

test("dims the preferred backlight, and never to black", async () => {
  addBacklight(laptop, "a_raw", "raw", 500, 1000);
  addBacklight(laptop, "panel", "firmware", 7, 7);
  const level = (name) => laptop.read(`sys/class/backlight/${name}/brightness`);
  expect(await client.ok("set_brightness", { percent: 1 })).toBe('confirmed: brightness of "panel" 100% -> 14%.');
  await client.fails("set_brightness", { percent: 0 });
  expect([level("panel"), level("a_raw")]).toEqual(["1\n", "500\n"]);
  await client.ok("set_brightness", { percent: 80, device: "a_raw" });
  expect(level("a_raw")).toBe("800\n");
  expect(await client.fails("set_brightness", { percent: 80, device: "../leds/x" })).toContain("Nothing was done");
});
