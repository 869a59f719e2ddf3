import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { BUS_DAEMON, busAt } from "../../src/base/dbus";
import { startBus } from "./bus";
import { connect } from "./client";
import { until } from "./until";

/** All that the server and the stand-ins may run. The real sudo, package managers and Omarchy are out of reach. */
const PROGRAMS =
  "sh bash env cat cp ln mkdir rm sed touch sleep grep tr date pw-dump wpctl gsettings foot sway dbus-daemon mv";

/** A pretend laptop with no compositor: its own home, PATH, sysfs and two real buses, on which nothing runs yet. */
export async function startLaptop() {
  const stack = new AsyncDisposableStack();
  // Not TMPDIR: a socket's path must stay under 108 bytes.
  const home = mkdtempSync("/tmp/umbriel-laptop-");
  stack.defer(() => rmSync(home, { recursive: true, force: true }));
  const [system, session] = (await Promise.all([startBus(), startBus()])).map((bus) => stack.use(bus));
  const env = {
    HOME: home,
    PATH: join(home, "bin"),
    TMPDIR: join(home, "tmp"),
    XDG_RUNTIME_DIR: join(home, "run"),
    WAYLAND_DISPLAY: "wayland-7",
    OMARCHY_PATH: join(home, "omarchy"),
    SYSFS_PATH: join(home, "sys"),
    GSETTINGS_BACKEND: "keyfile",
    DBUS_SYSTEM_BUS_ADDRESS: system.address,
    DBUS_SESSION_BUS_ADDRESS: session.address,
  };
  for (const folder of [env.PATH, env.TMPDIR, env.XDG_RUNTIME_DIR]) mkdirSync(folder);
  // Under root, sway runs as another user.
  chmodSync(home, 0o755);
  for (const name of PROGRAMS.split(" ")) symlinkSync(Bun.which(name), join(env.PATH, name));

  function write(path, content, mode = 0o644) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), content, { mode });
    return join(home, path);
  }

  function start([program, ...args], extraEnv = {}) {
    const child = Bun.spawn([Bun.which(program), ...args], {
      env: { ...env, ...extraEnv },
      stdio: ["ignore", "ignore", "ignore"],
    });
    stack.defer(() => {
      child.kill("SIGKILL");
      return child.exited;
    });
    return child;
  }

  /** Starts python-dbusmock with these arguments, and waits until it has loaded as `destination`. */
  async function mock(which, destination, root, args) {
    const process = start(["/usr/bin/python3", "-m", "dbusmock", `--${which}`, ...args]);
    const bus = await busAt((which === "system" ? system : session).address);
    await until(() => bus.call({ ...BUS_DAEMON, member: "NameHasOwner", signature: "s", body: [destination] }));
    const call = (path, name, member, signature = "", ...body) =>
      bus.call({ destination, path, interface: name, member, signature, body, timeoutMs: 60_000 });
    const control = (path, ...rest) => call(path, "org.freedesktop.DBus.Mock", ...rest);
    await control(root, "GetCalls");
    return {
      process,
      call,
      control,
      get: (path, name, property) => call(path, "org.freedesktop.DBus.Properties", "Get", "ss", name, property),
      set: (path, name, property, value) =>
        call(path, "org.freedesktop.DBus.Properties", "Set", "ssv", name, property, value),
      /** Adds or replaces a method, written in Python. */
      define: (path, name, member, inputs, outputs, code) =>
        control(path, "AddMethod", "sssss", name, member, inputs, outputs, code),
      /** The arguments of each call so far. */
      calls: async (path, member) => (await control(path, "GetMethodCalls", "s", member)).map(([, values]) => values),
    };
  }

  return {
    home,
    env,
    stack,
    write,
    start,
    mock,
    read: (path) => (existsSync(join(home, path)) ? readFileSync(join(home, path), "utf8") : ""),
    /** Installs a shell script that also logs each call to ~/calls. */
    script: (name, body) => write(`bin/${name}`, `#!/bin/sh\necho "${name} $*" >> ${home}/calls\n${body}\n`, 0o755),
    allowDangerous: () => write(".config/umbriel-mcp/config.toml", "enable_dangerous = true\n"),
    connect: async (options = {}, extraEnv = {}) => stack.use(await connect({ ...env, ...extraEnv }, options)),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}
