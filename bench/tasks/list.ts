import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openForm, openPrinting } from "../../test/support/forms";
import { openFoot, openPage, openWindow, textOf, uniqueName } from "../../test/support/programs";

// A task opens a real program, and gives what to do there and how to read the program's own state afterwards.
// `click` and `fill` name a line of the first observation, `clickText` and `awaitText` text that comes up later.

const TREE = ["--force-renderer-accessibility"];

const SIGN_UP = `<style>body { font: 16px sans-serif; margin: 2em } label { display: block; margin: 1em 0 }</style>
  <h1>Create an account</h1>
  <form onsubmit="report(Object.fromEntries(new FormData(this))); this.outerHTML = '<p>Welcome aboard</p>'; return false">
  <label>Full name<br><input name="name"></label>
  <label>Email address<br><input name="email"></label>
  <label>Choose a password<br><input name="password" type="password"></label>
  <label><input type="checkbox" name="terms" style="margin-right: 2em">Accept the terms</label>
  <button style="font: inherit; padding: 0.5em 1em">Register</button></form>`;

const CHECKOUT = `<form onsubmit="report(Object.fromEntries(new FormData(this))); this.outerHTML = 'Order placed'; return false"
  style="font: 16px sans-serif"><h1>Checkout</h1><div id="first">
  <p><label>Street <input name="street"></label>
  <p><label>Country <select name="country"><option>France<option>Japan<option>Norway</select></label>
  <p><label><input type="radio" name="post" value="standard" checked>Standard</label>
  <label><input type="radio" name="post" value="express">Express</label>
  <p><button type="button" onclick="first.hidden = true; setTimeout(() => (second.hidden = false), 300)">Continue</button></div>
  <div id="second" hidden><p><label>Gift message <textarea name="message"></textarea></label>
  <p><button style="font: inherit; padding: 0.5em 1em">Place order</button></div></form>`;

const ACCOUNT = { name: "Zoë Müller", email: "zoe@example.org", password: "correct horse", terms: "on" };

function scratch(desktop) {
  const folder = join(desktop.home, uniqueName("task"));
  mkdirSync(folder);
  return folder;
}

async function zenity(desktop, client, args) {
  const window = await openPrinting(desktop, client, ["zenity", "--title=Task", ...args]);
  return { window, state: () => window.printed().trim() };
}

/** With settings and a bus name of its own, so that no run finds what another left. */
function mousepad(desktop, client, folder, files = []) {
  const env = ["GSETTINGS_BACKEND=memory", `XDG_DATA_HOME=${folder}`, `XDG_CONFIG_HOME=${folder}`];
  return openWindow(desktop, client, ["env", "-C", folder, ...env, "mousepad", "--disable-server", ...files]);
}

async function signUp(desktop, client, flags, [name, email, password, terms, register]) {
  const window = await openPage(desktop, client, SIGN_UP, flags);
  const actions = [
    { fill: name, text: ACCOUNT.name },
    { fill: email, text: ACCOUNT.email },
    { fill: password, text: ACCOUNT.password },
    { click: terms },
    { click: register },
  ];
  return { window, actions, state: () => window.reports, expected: [ACCOUNT] };
}

export const TASKS = {
  "GTK 3 form dialog": async (desktop, client) => ({
    ...(await zenity(desktop, client, ["--forms", "--add-entry=Host", "--add-entry=User", "--add-password=Password"])),
    actions: [
      { fill: "textbox", text: "db.example.org" },
      { fill: "textbox", nth: 1, text: "admin" },
      { fill: "password", text: "s3cret!" },
      { click: 'button "OK"' },
    ],
    expected: "db.example.org|admin|s3cret!",
  }),

  "GTK 3 check list": async (desktop, client) => {
    const rows = ["Apples", "Bread", "Cheese", "Dates", "Eggs", "Flour"].flatMap((name) => ["FALSE", name]);
    const args = ["--list", "--checklist", "--height=400", "--column=Buy", "--column=Item", ...rows];
    return {
      ...(await zenity(desktop, client, args)),
      actions: [...[1, 2, 4, 5].map((nth) => ({ click: "checkbox", nth })), { click: 'button "OK"' }],
      expected: "Bread|Cheese|Eggs|Flour",
    };
  },

  "GTK 3 file chooser": async (desktop, client) => {
    const folder = scratch(desktop);
    mkdirSync(join(folder, "Reports"));
    return {
      ...(await zenity(desktop, client, ["--file-selection", "--save", `--filename=${folder}/untitled.txt`])),
      actions: [
        { click: 'cell "Reports"', double: true },
        { click: 'textbox "Name' },
        { keys: "ctrl+a" },
        { text: "summary.txt" },
        { click: 'button "OK"' },
      ],
      expected: join(folder, "Reports/summary.txt"),
    };
  },

  "GTK 4 order form": async (desktop, client) => {
    const window = await openForm(desktop, client, "gtk4", ["--header-bar"]);
    const actions = [
      { fill: 'textbox "Name"', text: "Ann" },
      { fill: 'textbox "Email"', text: "ann@example.org" },
      { click: 'checkbox "Subscribe"' },
      { click: 'combobox "Size"' },
      { clickText: "Large" },
      { click: 'button "Save"' },
    ];
    const expected = { name: "Ann", email: "ann@example.org", password: "", subscribe: true, size: "Large", copies: 1 };
    return { window, actions, state: window.state, expected: { ...expected, clicks: ["Save"] } };
  },

  "Editor: write and save as": async (desktop, client) => {
    const folder = scratch(desktop);
    const [path, text] = [join(folder, "notes.txt"), "Minutes\nThe café opens at 9."];
    return {
      window: await mousepad(desktop, client, folder),
      actions: [
        { fill: "textbox", text },
        { keys: "ctrl+s" },
        { awaitWindow: "Save As" },
        { keys: "ctrl+a" },
        { text: path },
        { keys: "Return" },
      ],
      state: () => textOf(path),
      expected: text,
    };
  },

  "Editor: change two lines": async (desktop, client) => {
    const folder = scratch(desktop);
    const path = join(folder, "server.conf");
    writeFileSync(path, "port = 80\nhost = localhost\n");
    return {
      window: await mousepad(desktop, client, folder, [path]),
      actions: [
        { click: 'textbox = "port' },
        { text: "debug = true\n" },
        { keys: "ctrl+Home" },
        { keys: "shift+End" },
        { text: "port = 8080" },
        { keys: "ctrl+s" },
      ],
      state: () => textOf(path),
      expected: "port = 8080\nhost = localhost\ndebug = true\n",
    };
  },

  "Chromium form, with its tree": (desktop, client) =>
    signUp(desktop, client, TREE, [
      'textbox "Full name"',
      'textbox "Email address"',
      'password "Choose a password"',
      'checkbox "Accept the terms"',
      'button "Register"',
    ]),

  "Chromium form, without its tree": (desktop, client) =>
    signUp(
      { ...desktop, spawn: (command) => desktop.spawn(`export ACCESSIBILITY_ENABLED=0; ${command}`) },
      client,
      [],
      ["Full name", "Email address", "Choose a password", "Accept the terms", "Register"].map(
        (text) => `ocr "${text}"`,
      ),
    ),

  "Chromium two-page checkout": async (desktop, client) => {
    const window = await openPage(desktop, client, CHECKOUT, TREE);
    const actions = [
      { fill: 'textbox "Street"', text: "1 Fjord Road" },
      { click: 'combobox "Country"' },
      { clickText: "Norway" },
      { click: 'radio "Express"' },
      { click: 'button "Continue"' },
      { awaitText: "Gift message" },
      { clickText: "Gift message" },
      { text: "Happy birthday" },
      { clickText: "Place order" },
    ];
    const order = { street: "1 Fjord Road", country: "Norway", post: "express", message: "Happy birthday" };
    return { window, actions, state: () => window.reports, expected: [order] };
  },

  "Terminal session": async (desktop, client) => {
    const folder = scratch(desktop);
    const commands = [
      "mkdir out",
      "printf 'pear\\napple\\n' > fruit",
      "sort fruit > out/sorted",
      "rm fruit",
      "cat out/sorted",
    ];
    return {
      window: await openFoot(desktop, client, `cd ${folder}; echo Shell ready; exec sh`),
      firstSeen: 'ocr "Shell ready"',
      actions: commands.map((command) => ({ text: `${command}\n` })),
      state: () => [textOf(join(folder, "out/sorted")), existsSync(join(folder, "fruit"))],
      expected: ["apple\npear\n", false],
    };
  },
};
