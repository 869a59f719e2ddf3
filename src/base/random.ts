/** From the global `crypto`, since loading node:crypto costs 3 MB. */
export function randomHex(bytes: number): string {
  return crypto.getRandomValues(new Uint8Array(bytes)).toHex();
}
