export interface Result {
  text: string;
  /** Base64 JPEG. */
  image?: string;
  isError?: boolean;
}

export type Field =
  | { type: "boolean"; title: string; default?: boolean }
  | { type: "string"; title: string; enum: string[]; enumNames?: string[]; default?: string };

export type Answer = Record<string, unknown>;

/** A tool that needs the user's word returns this, and the transport does the asking. */
export interface Question {
  message: string;
  fields: Record<string, Field>;
  required: string[];
  timeoutMs: number;
  /** `undefined` when the user declined, cancelled or let the time run out. */
  answered(answer: Answer | undefined): Reply | Promise<Reply>;
  /** For a client that cannot show a dialog. */
  withoutDialog(): Reply | Promise<Reply>;
}

export type Reply = string | Result | Question;

export type Status = "confirmed" | "unchanged" | "not_confirmed";

/** The result of a change: its status, then what was measured. For `not_confirmed`, `detail` ends with a hint. */
export function verdict(status: Status, detail: string): Result {
  return { text: `${status}: ${detail}`, isError: status === "not_confirmed" };
}
