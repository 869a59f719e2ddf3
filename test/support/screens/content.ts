export const VOCABULARY = `
  File Edit View Help Tools Window Open Save Close Cancel Apply OK Yes No Quit Undo Redo Copy Paste Delete Rename
  Settings Preferences Network Bluetooth Display Keyboard Privacy Security Account Password Username Downloads Inbox
  Documents Pictures Library Bookmarks History Search Install Update Continue Previous Next Submit Export Import Zoom
  Workspace Terminal Firefox Wayland Linux GitHub JSON HTML USB VPN PDF Monday January Warning Error Success Info
  the of and to in is it on or an by as at if we up for with from that this will your have been when only all may
  request branch commit merge review pull issue change value option default enable disable running failed passed
  memory buffer socket thread kernel module package version release config output input cursor layout monitor scale
  quickly jumping available automatic minimum maximum illegal parallel community information notification language
  modern filter profile offline signal battery volume brightness shortcut wallpaper clipboard accessibility journal
  function return const export async await struct impl void null true false grep sudo mkdir systemctl stdout localhost
`
  .trim()
  .split(/\s+/);

/** Background, text, dim text and accent, after common light and dark themes. */
export const THEMES = [
  ["#ffffff", "#1f2328", "#6e7781", "#0969da"],
  ["#fafafa", "#2e3436", "#8b8e8f", "#3584e4"],
  ["#fdf6e3", "#586e75", "#93a1a1", "#b58900"],
  ["#eff1f5", "#4c4f69", "#8c8fa1", "#8839ef"],
  ["#1a1b26", "#c0caf5", "#565f89", "#7aa2f7"],
  ["#242424", "#ffffff", "#919191", "#c01c28"],
  ["#282828", "#ebdbb2", "#928374", "#689d6a"],
  ["#2e3440", "#d8dee9", "#7b88a1", "#5e81ac"],
];

/** The same choices for the same seed, on every machine. */
export function seeded(seed: number) {
  let draws = 0;
  const between = (low, high) => low + (Bun.hash.xxHash32(`${seed}:${draws++}`) % (high - low + 1));
  const pick = (items) => items[between(0, items.length - 1)];
  const several = (low, high, make) => Array.from({ length: between(low, high) }, (_, index) => make(index));
  const words = (low, high) => several(low, high, () => pick(VOCABULARY)).join(" ");
  return { between, pick, several, words };
}
