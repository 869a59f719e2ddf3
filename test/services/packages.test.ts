import { afterEach, beforeEach, expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startDesktop } from "../support/desktop";
import { startLaptop } from "../support/laptop";
import { installOmarchy, installPacman } from "../support/laptop-shells";
import { until } from "../support/until";

let laptop;
beforeEach(async () => {
  laptop = await startLaptop();
  installPacman(laptop);
});
afterEach(() => laptop[Symbol.asyncDispose]());

/** A server whose terminals open on a real compositor, which under root runs as another user. */
async function connectWithDesktop(args = []) {
  laptop.allowDangerous();
  laptop.write("calls", "");
  const desktop = laptop.stack.use(await startDesktop({ outputs: [{ width: 640, height: 480 }], compositor: "sway" }));
  Bun.spawnSync(["chmod", "-R", "a+rwX", laptop.home]);
  const { XDG_RUNTIME_DIR, WAYLAND_DISPLAY, SWAYSOCK } = desktop.env;
  return { desktop, client: await laptop.connect({ args }, { XDG_RUNTIME_DIR, WAYLAND_DISPLAY, SWAYSOCK }) };
}

const sudoCalls = () =>
  laptop
    .read("calls")
    .split("\n")
    .filter((line) => line.startsWith("sudo"));

test("runs nothing without enable_dangerous, the full profile or a plain package name", async () => {
  installOmarchy(laptop);
  const [client, limited] = await Promise.all([laptop.connect(), laptop.connect({ args: ["--profile", "no-exec"] })]);
  for (const action of ["install", "remove", "update", "refresh_config"]) {
    expect(await client.fails("manage_system", { action })).toContain("enable_dangerous = true");
  }
  laptop.allowDangerous();
  expect(await limited.fails("manage_system", { action: "update" })).toContain("full profile");
  for (const name of ["-Syu", "--config=x", "vim-", "./x", "x.rpm", "a b", "a;b", "vim*", "x=1", "a\nb"]) {
    expect(await client.fails("manage_system", { action: "install", packages: ["jq", name] })).toContain(
      "not a package name",
    );
  }
  expect(await client.fails("manage_system", { action: "update", packages: ["jq"] })).toContain("takes none");
  expect(laptop.read("calls")).toBe("");
});

test("installs, removes and updates in a visible terminal, and reads the outcome back", async () => {
  const { desktop, client } = await connectWithDesktop();
  const manage = (action, packages) => client.call("manage_system", { action, packages }).then(({ text }) => text);
  expect(await manage("install", ["vim", "g++"])).toBe("confirmed: vim, g++ now installed.");
  await until(async () =>
    (await client.json("list_windows")).some((window) => window.app_id === "umbriel.mcp.packages"),
  );
  expect(await manage("install", ["g++"])).toStartWith("unchanged");
  expect(await manage("remove", ["vim", "absent"])).toStartWith("confirmed");
  expect(await manage("install", ["no-such-package"])).toMatch(
    /^not_confirmed: not installed: no-such-package.* code 1/,
  );
  expect(await client.ok("desktop_status", { sections: ["updates"] })).toBe(
    'updates: {"pending":1,"packages":["vim"]}',
  );
  expect(await manage("update")).toStartWith("confirmed: no updates are pending.");
  expect(laptop.read("installed")).toBe("bash\ng++\n");
  expect(sudoCalls().slice(0, 2)).toEqual(["sudo pacman -S --needed -- g++", "sudo pacman -Rs -- vim"]);
  expect(readdirSync(desktop.folder).filter((name) => name.includes("job"))).toEqual([]);
});

test("while a password is awaited it claims nothing and opens no second terminal", async () => {
  const prompt = laptop.write("password-prompt", "");
  const { client } = await connectWithDesktop();
  const install = { action: "install", packages: ["jq"] };
  for (const _ of [1, 2])
    expect(await client.fails("manage_system", { ...install, wait_seconds: 0 })).toContain("may ask for a password");
  expect(await client.fails("manage_system", { action: "update" })).toContain("still running");
  rmSync(prompt);
  expect(await client.ok("manage_system", install)).toStartWith("confirmed");
  expect(sudoCalls()).toHaveLength(1);
});

test("while one call waits, another request is refused and not queued, and a repeat shares the outcome", async () => {
  const prompt = laptop.write("password-prompt", "");
  const { client } = await connectWithDesktop();
  const update = () => client.ok("manage_system", { action: "update", wait_seconds: 600 });
  const waiting = [update(), update()];
  await until(() => laptop.read("sudo-parent"));
  expect(await client.fails("manage_system", { action: "remove", packages: ["vim"] })).toContain("still running");
  rmSync(prompt);
  for (const text of await Promise.all(waiting)) expect(text).toContain("exit code 0");
  expect(sudoCalls()).toEqual(["sudo pacman -Syu"]);
});

test("notices a terminal that is closed at the prompt", async () => {
  laptop.write("password-prompt", "");
  const { client } = await connectWithDesktop();
  const reply = client.fails("manage_system", { action: "remove", packages: ["vim"], wait_seconds: 100 });
  process.kill(Number(await until(() => laptop.read("sudo-parent"))), "SIGHUP");
  expect(await reply).toContain("not removed: vim. Its terminal was closed early.");
});

test("asks first under --confirm-launch", async () => {
  const { client } = await connectWithDesktop(["--confirm-launch"]);
  const preview = await client.ok("manage_system", { action: "install", packages: ["jq"] });
  expect(sudoCalls()).toEqual([]);
  const [, confirmation] = /confirmation "(\w+)"/.exec(preview);
  expect(await client.ok("confirm_launch", { confirmation })).toStartWith("confirmed");
});

test("on Omarchy it goes through Omarchy, and refreshes only shipped files", async () => {
  installOmarchy(laptop);
  laptop.write(".config/hypr/bindings.lua", "-- mine\n");
  laptop.write("omarchy/secret", "");
  const { client } = await connectWithDesktop();
  await client.ok("manage_system", { action: "install", packages: ["jq"] });
  expect(laptop.read("calls")).toContain("omarchy pkg add jq");
  const refresh = (...files) => ({ action: "refresh_config", files });
  for (const file of ["../secret", "hypr", "-x", "/hypr/bindings.lua"]) {
    expect(await client.fails("manage_system", refresh("hypr/bindings.lua", file))).toStartWith("Nothing was done");
  }
  expect(laptop.read(".config/hypr/bindings.lua")).toBe("-- mine\n");
  const replies = await Promise.all([1, 2].map(() => client.ok("manage_system", refresh("hypr/bindings.lua"))));
  expect(replies.map((text) => text.split(":")[0])).toEqual(["confirmed", "unchanged"]);
  expect(laptop.read(".config/hypr/bindings.lua.bak.1")).toBe("-- mine\n");
  expect(laptop.read(".config/hypr/bindings.lua")).toBe("-- shipped\n");
});

test.each([
  {
    programs: {
      "apt-get": String.raw`printf 'Reading package lists...\nInst vim [2:9.0] (2:9.1 Debian:12/stable [amd64])\nInst new (1 Debian:12/stable [all])\nConf vim (2:9.1)\n'`,
      "dpkg-query": String.raw`printf 'installed bash\nconfig-files jq\n'`,
    },
  },
  {
    programs: {
      dnf: String.raw`printf '\nvim.x86_64    2:9.1-1.fc43    updates\nObsoleting Packages\n    old.noarch  1-1  @System\n'; exit 100`,
      rpm: "echo bash",
    },
  },
])("reads installed and pending packages from other managers (%#)", async ({ programs }) => {
  rmSync(join(laptop.env.PATH, "pacman"));
  for (const [name, body] of Object.entries(programs)) laptop.script(name, body);
  laptop.allowDangerous();
  const client = await laptop.connect();
  expect(await client.ok("desktop_status", { sections: ["updates"] })).toBe(
    'updates: {"pending":1,"packages":["vim"]}',
  );
  expect(await client.ok("manage_system", { action: "install", packages: ["bash"] })).toStartWith("unchanged");
  expect(await client.ok("manage_system", { action: "remove", packages: ["jq"] })).toStartWith("unchanged");
});
