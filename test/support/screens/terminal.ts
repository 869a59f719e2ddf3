import { seeded, THEMES } from "./content";

const FONTS = ["DejaVu Sans Mono", "JetBrains Mono", "Liberation Mono", "Noto Sans Mono"];
/** Plain, bold, dim, italic, underlined, reversed, and colours. */
const STYLES = ["0", "0", "0", "0", "0", "0", "1", "2", "3", "4", "7", "31", "32", "1;34", "33", "36", "30;42"];

/** What to print in foot, how to set foot up, and the cell where each plain word starts. */
export function terminalScreen(seed: number) {
  const { between, pick, several, words } = seeded(seed);
  const [background, foreground] = (seed % 4 === 3 ? THEMES[0] : pick(THEMES.slice(4))).map((colour) =>
    colour.slice(1),
  );
  const noise = () =>
    pick([
      `/usr/${words(1, 1)}/${words(1, 1)}.conf`,
      `${words(1, 1)}_${words(1, 1)}(${between(0, 999)});`,
      `[${between(10, 23)}:${between(10, 59)}]`,
      `--${words(1, 1)}=${between(1, 9999)}`,
      ...["$", "|", "->", "=", "   "],
    ]);
  const placed = [];
  const rows = several(24, 28, (row) => {
    let column = 0;
    const parts = several(0, 7, () => {
      const text = between(0, 3) === 0 ? noise() : words(1, 2);
      if (column + text.length > 78) return "";
      for (const { 0: word, index } of text.matchAll(/(?<!\S)[A-Za-z]{2,}(?!\S)/g)) {
        placed.push({ text: word, row, column: column + index });
      }
      column += text.length + 1;
      return `\x1b[${pick(STYLES)}m${text}\x1b[0m `;
    });
    return parts.join("");
  });
  const options = [
    `font=${FONTS[seed % FONTS.length]}:size=${pick([8, 9, 10, 11])}`,
    "pad=0x0",
    "dpi-aware=no",
    `colors.background=${background}`,
    `colors.foreground=${foreground}`,
  ];
  return { output: `${rows.join("\n")}\n`, options: options.flatMap((option) => ["-o", option]), placed };
}
