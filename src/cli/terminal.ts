import { version } from "../../package.json";

/** Installers and updaters, older ones too, compare this line exactly. */
export const VERSION_LINE = `umbriel-mcp ${version}`;

/** Writes a command's whole output, and gives its exit code. */
export function print(text: string): 0 {
  console.log(text);
  return 0;
}
