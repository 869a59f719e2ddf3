import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../src/base/program";
import { connect, SERVER } from "../support/client";
import { COMPOSITOR, startDesktop } from "../support/desktop";
import { openWindow, recordingScript, textOf, uniqueName } from "../support/programs";
import { until } from "../support/until";
import { lacks, sharedDesktop } from "../support/windows";

const on = sharedDesktop();

/** Each compositor's own spelling of the actions used here. */
const say = {
  sway: {
    float: "floating toggle",
    close: (id) => `[con_id=${id}] kill`,
    closeFocused: "KILL",
    run: (command) => `exec ${command}`,
    quit: "exit",
    idle: "unmark",
    outputOff: (name) => `output ${name} dpms off`,
  },
  umbriel: {
    float: "window-toggle-floating",
    close: (id) => `window-close:${id}`,
    closeFocused: "window-close",
    run: (command) => `spawn:${command}`,
    quit: "session-quit:skip-confirmation",
    idle: "overview-close",
    outputOff: (name) => `dpms-off:${name}`,
  },
  hyprland: {
    float: "togglefloating",
    close: (id) => `closewindow stableid:${id}`,
    closeFocused: "killactive",
    run: (command) => `exec ${command}`,
    quit: "exit",
    idle: "submap reset",
    outputOff: (name) => `dpms off ${name}`,
  },
}[COMPOSITOR];

/** Runs a server inside a terminal, as a coding agent does, and connects to it through two named pipes. */
async function hostedIn(terminal, args = []) {
  const [input, output] = ["in", "out"].map((name) => join(on.desktop.home, uniqueName(name)));
  Bun.spawnSync(["mkfifo", input, output]);
  const typed = join(on.desktop.home, uniqueName("typed"));
  const script = `${shellCommand([...SERVER, ...args])} < ${input} > ${output} & ${recordingScript(typed)}`;
  const window = await openWindow(on.desktop, on.client, [...terminal, "sh", "-c", script]);
  const agent = await connect(on.desktop.env, { command: ["sh", "-c", `cat ${output} & exec cat > ${input}`] });
  await until(() => existsSync(typed));
  return Object.assign(agent, { window, received: () => textOf(typed) });
}

describe("the agent's own window", () => {
  test("is `self`, and no tool or action closes it", async () => {
    const [other] = await on.open("other");
    await using agent = await hostedIn(["foot", "--app-id=host"], ["--allow-host-input"]);
    const { id } = agent.window;
    await agent.ok("focus_window", { window_id: other.id });
    expect(await agent.ok("focus_window", { window_id: "self" })).toContain(`now with window ${id} `);
    for (const [tool, input] of [
      ["close_window", {}],
      ["close_window", { window_id: "self" }],
      ["kill_window", { match: "host" }],
      ["run_action", { action: say.close(id) }],
      ["run_action", { action: say.closeFocused }],
    ]) {
      expect(await agent.fails(tool, input)).toMatch(/^Refused: .*this agent/);
    }
    expect(await agent.ok("run_action", { action: say.close(other.id) })).toEndWith("now closed.");
    expect((await agent.json("list_windows")).map((window) => window.id)).toEqual([id]);
  });

  test("gets no keys or clicks, unless the user allows it", async () => {
    await using agent = await hostedIn(["foot", "--app-id=host"]);
    await agent.ok("focus_window", { window_id: "self" });
    for (const [tool, input] of [
      ["type_text", { text: "yes" }],
      ["key_press", { keys: "enter" }],
      ["mouse_click", { window_id: "self", x: 50, y: 50 }],
      ["mouse_click", { x: 960, y: 540 }],
    ]) {
      expect(await agent.fails(tool, input)).toContain("--allow-host-input");
    }
    await on.client.ok("type_text", { text: "from outside" });
    expect(await until(agent.received)).toStartWith("f");
    await using allowed = await hostedIn(["foot", "--app-id=allowed"], ["--allow-host-input"]);
    await allowed.ok("focus_window", { window_id: "self" });
    await allowed.ok("type_text", { text: "yes" });
    await until(() => allowed.received() === "yes");
  });

  test("is not what a wait finds by its title", async () => {
    await using agent = await hostedIn(["foot", "--app-id=host", "--title=Open the calculator"]);
    expect(await agent.ok("wait_for_window", { match: "calculator", timeout_ms: 0 })).toStartWith("no match");
    expect(await agent.ok("wait_for_window", { window_id: "self" })).toStartWith(`open: window ${agent.window.id} `);
  });

  test("under tmux is whichever terminal is attached to its session at the time", async () => {
    const tmux = ["tmux", "-f", "/dev/null", "-S", join(on.desktop.home, uniqueName("tmux"))];
    const ask = (...words) => Bun.spawnSync([...tmux, ...words], { env: on.desktop.env }).stdout.toString();
    using _server = { [Symbol.dispose]: () => ask("kill-server") };
    const clientsOf = (session) => ask("list-clients", "-t", session, "-F", "#{client_name}").trim();
    await using agent = await hostedIn(["foot", "--app-id=host", ...tmux, "new-session", "-s", "agent"]);
    const expectProtected = async ({ id }) => {
      await agent.ok("focus_window", { window_id: id });
      expect(await agent.fails("key_press", { keys: "y" })).toContain("hosts this agent");
      expect(await agent.fails("close_window")).toContain("hosts this agent");
    };
    expect(await agent.ok("focus_window", { window_id: "self" })).toContain(`window ${agent.window.id} `);
    await expectProtected(agent.window);

    const other = await openWindow(on.desktop, on.client, ["foot", ...tmux, "new-session", "-s", "other", "cat"]);
    const client = await until(() => clientsOf("other"));
    await agent.ok("focus_window", { window_id: other.id });
    await agent.ok("key_press", { keys: "n" });
    await until(() => ask("capture-pane", "-p", "-t", "other").startsWith("n"));
    ask("switch-client", "-c", client, "-t", "agent");
    await expectProtected(other);

    ask("detach-client", "-s", "agent");
    await until(async () => (await on.windows()).length === 0);
    const again = await openWindow(on.desktop, on.client, ["foot", ...tmux, "attach", "-t", "agent"]);
    await until(() => clientsOf("agent"));
    await expectProtected(again);

    const server = Number(ask("display-message", "-p", "#{pid}"));
    process.kill(server, "SIGSTOP");
    await expectProtected(again).finally(() => process.kill(server, "SIGCONT"));
    expect(agent.received()).toBe("");
  });

  test("later windows of a single-instance terminal can be closed, but their process cannot be killed", async () => {
    const socket = join(on.desktop.home, uniqueName("foot"));
    on.desktop.spawn(`exec foot --app-id=shared --server=${socket}`);
    await until(() => existsSync(socket));
    const terminal = ["footclient", "--app-id=shared", `--server-socket=${socket}`];
    await using agent = await hostedIn(terminal);
    await agent.ok("list_windows");
    const later = await openWindow(on.desktop, on.client, [...terminal, "sleep", "1000"]);
    expect(await agent.fails("kill_window", { window_id: later.id })).toContain("this agent runs under the process");
    expect(await agent.ok("close_window", { window_id: later.id })).toStartWith("confirmed");
    expect(await agent.fails("close_window", { window_id: agent.window.id })).toContain("hosts this agent");
  });
});

describe("run_action", () => {
  test("reports what an action changed, and list_actions finds it", async () => {
    await using client = await connect(on.desktop.env, { args: ["--profile", "no-exec"] });
    const [window] = await on.open("acted");
    expect(await client.ok("run_action", { action: say.float })).toMatch(/^confirmed: .*was tiled.*now floating/s);
    expect(await on.seen(window)).toMatchObject({ floating: true });
    const listed = await client.ok("list_actions", { filter: "FLOAT" });
    expect(listed).toMatch(/^[1-9]\d* of \d+ actions\n/);
    expect(listed).not.toContain(say.quit.split(":")[0]);
  });

  test("a valid action that finds nothing to do is no error", async () => {
    expect(await on.client.ok("run_action", { action: say.idle })).toMatch(/^unchanged: .* accepted /);
  });

  test("starts a program under full, and by no spelling under no-exec", async () => {
    const [refused, allowed] = ["refused", "allowed"].map((name) => join(on.desktop.home, uniqueName(name)));
    const run = say.run(`touch ${refused}`);
    await using client = await connect(on.desktop.env, { args: ["--profile", "no-exec"] });
    expect(await client.fails("run_action", { action: run })).toContain("needs the full profile");
    const [word] = run.split(/[ :]/);
    for (const action of [
      ` ${run}`,
      run.replace(word, word.toUpperCase()),
      run.replace(word, `"${word}"`),
      ...["; ", ", ", "\n", " && "].map((joint) => say.float + joint + run),
      `hl.dsp.exec_cmd("touch ${refused}")`,
    ]) {
      await client.fails("run_action", { action });
    }
    for (const workspace of [`x; ${run}`, `x"; ${run}; "`, `x'; ${run}`, `x\n${run}`, `x\\"; ${run}`]) {
      await client.call("switch_workspace", { workspace });
    }
    // Programs start in order, so by the time this one has run, any of the others would have.
    await on.client.call("run_action", { action: say.run(`touch ${allowed}`) });
    await until(() => existsSync(allowed));
    expect(existsSync(refused)).toBe(false);
  });

  // Headless sway accepts the command, but keeps its outputs on.
  test.skipIf(COMPOSITOR === "sway" || lacks("dpms-off"))("turns off one output, but not the last", async () => {
    expect(await on.client.ok("run_action", { action: say.outputOff(on.side) })).toContain("now powered off");
    expect(await on.client.fails("run_action", { action: say.outputOff(on.main) })).toContain("enable_dangerous");
    await on.client.ok("run_action", { action: say.outputOff(on.side).replace("off", "on") });
  });

  test("quits the session only when the user has allowed it", async () => {
    expect(await on.client.fails("run_action", { action: say.quit })).toContain("UMBRIEL_MCP_ENABLE_DANGEROUS=1");
    await on.client.ok("list_windows");
    await using desktop = await startDesktop();
    await using client = await connect({ ...desktop.env, UMBRIEL_MCP_ENABLE_DANGEROUS: "1" });
    expect(await client.ok("run_action", { action: say.quit })).toMatch(/^confirmed: .*no longer answers/);
    await until(() => !desktop.running);
  });
});
