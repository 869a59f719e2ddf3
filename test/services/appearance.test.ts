import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { startLaptop } from "../support/laptop";
import { LOGIN, LOGIN_MANAGER, startLogind } from "../support/laptop-services";
import { installOmarchy, startNoctalia } from "../support/laptop-shells";
import { until } from "../support/until";

let laptop, client;
beforeEach(async () => {
  laptop = await startLaptop();
  client = await laptop.connect();
});
afterEach(() => laptop[Symbol.asyncDispose]());

const status = async () =>
  JSON.parse((await client.ok("desktop_status", { sections: ["appearance"] })).slice("appearance: ".length));

describe("Noctalia", () => {
  test("sets and reads back everything that it tells", async () => {
    const { state } = await startNoctalia(laptop);
    const wallpaper = laptop.write("my walls/it's é.png", "");
    const wanted = { theme: "Rosé Pine", dark_mode: false, wallpaper, bar: false, do_not_disturb: true };
    expect(await client.ok("set_appearance", { ...wanted, wallpaper: "~/my walls/it's é.png" })).toStartWith(
      "confirmed",
    );
    expect(state).toMatchObject({
      scheme: "builtin Rosé Pine",
      mode: "light",
      wallpaper,
      barVisible: false,
      dnd: "on",
    });
    expect(await status()).toMatchObject({ shell: "Noctalia", ...wanted, night_light: "unknown" });
    expect(await client.ok("set_appearance", wanted)).toStartWith("unchanged");
    laptop.write(".config/noctalia/palettes/My Own.json", "{}");
    await client.ok("set_appearance", { theme: "custom My Own" });
    expect(state.scheme).toBe("custom My Own");
  });

  test("claims no success for what cannot be read back", async () => {
    const { received } = await startNoctalia(laptop);
    const text = await client.fails("set_appearance", { night_light: true, stay_awake: false });
    expect(text).toMatch(
      /^not_confirmed: night_light .*cannot be read back.*schedule.*\nstay_awake .*cannot be read back/,
    );
    expect(received).toContainValues(["nightlight-enable", "caffeine-disable"]);
  });

  test("confirms stay-awake by its inhibitor", async () => {
    const logind = await startLogind(laptop);
    const holds = (list) => () =>
      logind.define(LOGIN, LOGIN_MANAGER, "ListInhibitors", "", "a(ssssuu)", `ret = ${list}`).then(() => "ok");
    await startNoctalia(laptop, {
      "caffeine-enable": holds("[('idle', 'noctalia', 'Caffeine', 'block', 1, 1)]"),
      "caffeine-disable": holds("[('sleep', 'noctalia', 'Lock before sleep', 'delay', 1, 1)]"),
    });
    expect(await client.ok("set_appearance", { stay_awake: true })).toBe("confirmed: stay_awake unknown -> true.");
    expect(await client.ok("set_appearance", { stay_awake: false })).toBe("confirmed: stay_awake true -> false.");
  });

  test("says what was and was not done when one change fails", async () => {
    const { state } = await startNoctalia(laptop, { "theme-mode-set": () => "error: read-only settings" });
    const text = await client.fails("set_appearance", { theme: "Nord", dark_mode: false, bar: false });
    expect(text).toMatch(
      /^not_confirmed: theme "Noctalia" -> "Nord".\ndark_mode: .*read-only settings.* Not tried: bar.$/,
    );
    expect(state.barVisible).toBe(true);
  });

  test("sends nothing that it would misread or cannot do", async () => {
    const { state } = await startNoctalia(laptop);
    const before = { ...state };
    const wallpapers = ["two  spaces.png", "\x1ebar-hide x.png", "notes.txt"].map((name) => laptop.write(name, ""));
    for (const wallpaper of [...wallpapers, "relative.png", "/missing.png"])
      await client.fails("set_appearance", { wallpaper });
    expect(await client.fails("set_appearance", { theme: "nord", bar: false })).toContain('"Nord"');
    expect(await client.fails("set_appearance", { font: "Mono", bar: false })).toContain("no command for font");
    expect(state).toEqual(before);
  });

  test("survives a shell that hangs", async () => {
    const { commands } = await startNoctalia(laptop);
    const { status: answer } = commands;
    commands.status = () => new Promise(() => {});
    expect(await client.fails("set_appearance", { bar: false })).toContain("did not answer");
    commands.status = answer;
    await client.ok("set_appearance", { bar: false });
  });
});

describe("Omarchy", () => {
  const state = (file) => join(laptop.home, ".local/state/omarchy", file);

  test.each([false, true])("reaches each wanted state through toggles (bar on shows: %p)", async (barOnShows) => {
    installOmarchy(laptop, { barOnShows });
    for (const on of [true, false]) {
      const wanted = { night_light: on, bar: !on, do_not_disturb: on, stay_awake: on };
      const replies = await Promise.all([client.ok("set_appearance", wanted), client.ok("set_appearance", wanted)]);
      expect(replies.map((text) => text.split(":")[0]).sort()).toEqual(["confirmed", "unchanged"]);
      expect([existsSync(state("toggles/bar-off")), existsSync(state("awake"))]).toEqual([on, on]);
      expect(await Bun.file(state("temperature")).text()).toBe(on ? "4000\n" : "6500\n");
      expect(await status()).toMatchObject(wanted);
    }
    await until(() => existsSync(state("daemon-survived")));
    expect(readdirSync(laptop.env.TMPDIR)).toEqual([]);
  });

  test("sets theme, wallpaper and font", async () => {
    installOmarchy(laptop);
    const wanted = { theme: "Rose Pine", wallpaper: laptop.write("$(touch x) -a.jpg", ""), font: "Mono Two" };
    expect(await client.ok("set_appearance", wanted)).toStartWith('confirmed: theme "Tokyo Night" -> "Rose Pine".');
    expect(readlinkSync(state("current/background"))).toBe(wanted.wallpaper);
    expect(await status()).toMatchObject({ shell: "Omarchy", ...wanted, fonts: ["Mono One", "Mono Two"] });
    expect(await client.fails("set_appearance", { theme: "Broken" })).toContain("does not exist");
  });

  test("passes on only listed names that are safe in its scripts", async () => {
    installOmarchy(laptop);
    for (const input of [
      { font: "Mono" },
      { font: "Odd/Mono" },
      { theme: "rose-pine" },
      { theme: "--help" },
      { theme: "../x" },
    ]) {
      expect(await client.fails("set_appearance", input)).toContain("Nothing was done");
    }
    expect(laptop.read("calls")).not.toContain(" set ");
  });

  test("a stopped shell spoils only its own values", async () => {
    installOmarchy(laptop);
    laptop.write(".local/state/omarchy/stopped", "");
    expect(await status()).toMatchObject({
      theme: "Tokyo Night",
      do_not_disturb: { error: expect.stringContaining("not running") },
    });
  });

  test("never asks a toggle that would flip when asked, and finds an Omarchy that the environment does not name", async () => {
    installOmarchy(laptop, { shell: false });
    client = await laptop.connect({}, { OMARCHY_PATH: "" });
    expect(await status()).toMatchObject({ theme: "Tokyo Night", wallpaper: "" });
    expect(await client.fails("set_appearance", { night_light: true })).toContain("no command for night_light");
    expect(laptop.read("calls")).not.toContain("toggle");
  });
});

test("with no shell, dark mode is the applications' preference and the rest names what is missing", async () => {
  expect(await client.ok("set_appearance", { dark_mode: true })).toStartWith("confirmed: dark_mode false -> true.");
  expect(laptop.read(".config/glib-2.0/settings/keyfile")).toContain("color-scheme='prefer-dark'");
  expect(await client.fails("set_appearance", { theme: "Nord" })).toContain("noctalia package");
});
