import { Failure } from "../base/failure";
import { randomHex } from "../base/random";
import type { Answer, Field, Question, Reply } from "../base/reply";
import type { Call } from "./tool";

const APPROVAL_MS = 10 * 60_000;
const MOST_PENDING = 100;

/** One kind of thing that needs the user's word. */
interface Subject {
  /** The tool that takes a code. */
  tool: string;
  /** The dialog's field that says yes. */
  consent: { name: string; title: string };
  /** The dialog's other fields. */
  fields: Record<string, Field>;
  /** As in "Nothing was written". */
  undone: string;
}

export interface Request {
  /** Exactly what will happen. */
  preview: string;
  /** The same without secrets, for when it has to go through the agent. */
  previewForAgent?: string;
  /** Asks even after "allow for the rest of the session". */
  alwaysAsk?: boolean;
  proceed(answer: Answer, call: Call): Promise<Reply>;
}

/** Asks by dialog, or by a single-use code for a client that has none. */
export class Approvals {
  private readonly pending = new Map<string, { request: Request; expires: number }>();
  private standingAnswer: Answer | undefined;

  constructor(private readonly subject: Subject) {}

  async ask(request: Request, call: Call): Promise<Reply> {
    if (this.standingAnswer && !request.alwaysAsk) return request.proceed(this.standingAnswer, call);
    return this.question(request, call);
  }

  /** The model writes this answer, so it never stands for the rest of the session. */
  async redeem(code: string, answer: Answer, call: Call): Promise<Reply> {
    const held = this.pending.get(code);
    this.pending.delete(code);
    if (held && Date.now() < held.expires) return held.request.proceed(answer, call);
    throw new Failure(
      `That code is unknown, already used or more than 10 minutes old. ${this.subject.undone}. ` +
        "Repeat the first call for a new one, and ask the user again.",
    );
  }

  private question(request: Request, call: Call): Question {
    const { consent, fields, undone } = this.subject;
    return {
      message: revealed(request.preview),
      fields: {
        [consent.name]: { type: "boolean", title: consent.title, default: false },
        ...fields,
        allow_rest_of_session: { type: "boolean", title: "Allow for the rest of this session", default: false },
      },
      required: [consent.name],
      timeoutMs: APPROVAL_MS,
      answered: (answer) => {
        if (answer?.[consent.name] !== true) return `The user did not approve. ${undone}.`;
        if (answer.allow_rest_of_session === true) this.standingAnswer = answer;
        return request.proceed(answer, call);
      },
      withoutDialog: () => this.offerCode(request),
    };
  }

  // Installed pi extensions look for `confirmation "<hex>"`, and show what lies between the first blank line and the
  // last paragraph that opens with "Only after". The code comes first, so that no text in a preview can pose as it.
  private offerCode(request: Request): string {
    const code = randomHex(6);
    this.pending.set(code, { request, expires: Date.now() + APPROVAL_MS });
    for (const oldest of [...this.pending.keys()].slice(0, -MOST_PENDING)) this.pending.delete(oldest);
    const token = `confirmation "${code}"`;
    return [
      `${this.subject.undone} yet (${token}). Show the user this and ask for their approval:`,
      revealed(request.previewForAgent ?? request.preview),
      `Only after the user approves, call ${this.subject.tool} with ${token}. It works once, for 10 minutes.`,
    ].join("\n\n");
  }
}

/** Spells out characters that could hide or reorder part of a preview: escapes, carriage returns, direction marks. */
function revealed(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
