import { existsSync } from "node:fs";
import { createServer } from "node:net";

// Stand-ins for what cannot run here, with the traps of the real programs.

/** Noctalia's socket: a command ends at end of input, and errors are ordinary replies. */
export async function startNoctalia(laptop, effects = {}) {
  const state = {
    scheme: "builtin Noctalia",
    mode: "dark",
    wallpaper: "",
    dnd: "off",
    barVisible: true,
    locked: false,
  };
  const received = [];
  const set = (values) => Object.assign(state, values) && "ok";
  const commands = {
    status: () =>
      JSON.stringify({ barVisible: state.barVisible, panelOpen: false, activePanelId: null, locked: state.locked }),
    "color-scheme-get": () => state.scheme,
    "color-scheme-set": (scheme) =>
      /^(builtin|wallpaper|custom) ./.test(scheme) ? set({ scheme }) : "error: invalid source",
    "theme-mode-get": () => state.mode,
    "theme-mode-set": (mode) => set({ mode }),
    "wallpaper-get": () => state.wallpaper,
    "wallpaper-set": (wallpaper) => (existsSync(wallpaper) ? set({ wallpaper }) : "error: path does not exist"),
    "notification-dnd-status": () => state.dnd,
    "notification-dnd-set": (dnd) => set({ dnd }),
    "bar-show": () => set({ barVisible: true }),
    "bar-hide": () => set({ barVisible: false }),
    "nightlight-enable": () => "ok",
    "nightlight-disable": () => "ok",
    "caffeine-enable": () => "ok",
    "caffeine-disable": () => "ok",
    session: (action) => set({ locked: action === "lock" }),
    ...effects,
  };
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    let text = "";
    socket.setEncoding("utf8").on("error", () => {});
    socket.on("data", (chunk) => (text += chunk));
    socket.on("end", async () => {
      received.push(text);
      const [name, ...words] = text.slice(text.indexOf("\x1e") + 1).split(/[ \t\n]+/);
      socket.end(`${(await commands[name]?.(words.join(" "))) ?? "error: unknown command"}\n`);
    });
  });
  const { XDG_RUNTIME_DIR, WAYLAND_DISPLAY } = laptop.env;
  await new Promise((resolve) => server.listen(`${XDG_RUNTIME_DIR}/noctalia-${WAYLAND_DISPLAY}.sock`, resolve));
  laptop.stack.defer(() => void server.close());
  return { state, received, commands };
}

/** With `barOnShows`, `toggle bar on` has its later, opposite meaning. Without `shell` it is the Waybar generation. */
export function installOmarchy(laptop, { barOnShows = false, shell = true } = {}) {
  const folder = shell ? ".local/state/omarchy" : ".config/omarchy";
  const initial = {
    "current/theme.name": "Tokyo Night",
    font: "Mono One",
    temperature: "6000",
    dnd: "off",
    locked: "false",
  };
  for (const [file, value] of Object.entries(initial)) laptop.write(`${folder}/${file}`, `${value}\n`);
  laptop.write("omarchy/config/hypr/bindings.lua", "-- shipped\n");
  const preamble = `[ -n "$OMARCHY_PATH" ] || { echo "OMARCHY_PATH is not set" >&2; exit 1; }
    cd "$HOME/${folder}"; mkdir -p toggles
    flip() { if [ -e "$1" ]; then rm "$1"; else touch "$1"; fi; }
    enabled() { if "$@"; then echo '{"enabled":true}'; else echo '{"enabled":false}'; fi; }`;
  const toggles = `
    "toggle nightlight --status") enabled [ "$(cat temperature)" -lt 6000 ];;
    "toggle nightlight")
      if [ "$(cat temperature)" = 6500 ]; then echo 4000; else echo 6500; fi > next; mv next temperature
      (sleep 0.5; echo "hyprsunset logs" && touch daemon-survived) & ;;
    "toggle idle status") enabled [ -e awake ];;
    "toggle idle stay-awake") touch awake; echo disabled;;
    "toggle idle allow-idle") rm -f awake; echo enabled;;
    "toggle bar ${barOnShows ? "off" : "on"}") touch toggles/bar-off;;
    "toggle bar ${barOnShows ? "on" : "off"}") rm -f toggles/bar-off;;
    "toggle bar") flip toggles/bar-off;;`;
  laptop.script(
    "omarchy",
    `${preamble}
    case "$*" in
    version) echo 4.0.0;;
    "theme list") printf '%s\\n' "Broken" "Rose Pine" "Tokyo Night" "--help";;
    "theme current") cat current/theme.name;;
    "theme set Broken") echo "Theme 'broken' does not exist"; exit 1;;
    "theme set "*) echo "$3" > current/theme.name;;
    "theme bg set "*) ln -nsf "$4" current/background;;
    "font list") printf '%s\\n' "Mono One" "Mono Two" "Odd/Mono";;
    "font current") cat font;;
    "font set "*) sed -i "s/.*/$3/" font;;
    ${shell ? toggles : '"toggle "*) flip "$2";;'}
    "system lock") [ -e missing-pam ] || echo true > locked;;
    "system "*) ;;
    "refresh config "*) cp "$HOME/.config/$3" "$HOME/.config/$3.bak.1"; cp "$OMARCHY_PATH/config/$3" "$HOME/.config/$3";;
    "pkg add "*) shift 2; sudo pacman -S "$@";;
    *) echo "Unknown Omarchy command: $*" >&2; exit 127;;
    esac`,
  );
  if (!shell) return;
  laptop.script(
    "omarchy-shell",
    `${preamble}
    [ ! -e stopped ] || { echo "omarchy-shell is not running" >&2; exit 1; }
    case "$1 $2" in
    "notifications dndState") cat dnd;;
    "notifications setDnd") echo "$3" > dnd; cat dnd;;
    "lock isLocked") cat locked;;
    esac`,
  );
}

/** pacman, checkupdates and a sudo that needs a terminal, and waits while ~/password-prompt exists. */
export function installPacman(laptop) {
  const { home } = laptop;
  laptop.write("installed", "bash\nvim\n");
  laptop.write("pending", "vim 9.0-1 -> 9.1-1\n");
  laptop.script(
    "sudo",
    `[ -t 0 ] || exit 1; echo $PPID > ${home}/sudo-parent
    while [ -e ${home}/password-prompt ]; do sleep 0.05; done; exec "$@"`,
  );
  laptop.script("checkupdates", `grep . ${home}/pending || exit 2`);
  laptop.script(
    "pacman",
    `cd ${home}; verb=$1; shift
    [ $verb != -Qq ] || exec cat installed
    [ $verb != -Syu ] || : > pending
    for name; do case "$verb $name" in
      *" --"*) ;;
      "-S no-such-package") exit 1;;
      "-S "*) echo "$name" >> installed;;
      "-Rs "*) sed -i "/^$name$/d" installed;;
    esac; done`,
  );
}
