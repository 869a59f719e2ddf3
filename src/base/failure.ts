/** An error written for the agent or the user: what happened, what was and was not done, and what to try. */
export class Failure extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Foreign text (titles, OCR, network names) as quoted data, cut to a length that cannot flood a result. */
export function quoted(text: string, limit = 120): string {
  return JSON.stringify(text.length > limit ? `${text.slice(0, limit).toWellFormed()}…` : text);
}
