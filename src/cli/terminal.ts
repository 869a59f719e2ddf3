import { version } from "../../package.json";

export const VERSION: string = version;

/** Installers and updaters, older ones too, compare this line exactly. */
export function versionLine(of = VERSION): string {
  return `umbriel-mcp ${of}`;
}

/** Writes a command's last words, and gives its exit code. */
export function print(text: string): 0 {
  console.log(text);
  return 0;
}
