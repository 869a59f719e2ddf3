// A pi extension, written by `umbriel-mcp install pi`. pi cannot show a server's own dialogs, so umbriel-mcp gives the
// model a code to send back once the user agrees. This asks the user itself, so that approval does not rest on the model.

interface Context {
  hasUI: boolean;
  ui: { select(title: string, options: string[]): Promise<string | undefined> };
}

interface ToolCall {
  toolName: string;
  input: Record<string, unknown>;
}

interface ToolResult {
  toolName: string;
  content: { text?: string }[];
}

interface Block {
  block: true;
  reason: string;
}

/** The part of pi's extension API that this uses. */
interface Pi {
  on(event: "session_start", handler: () => void): void;
  on(event: "tool_result", handler: (result: ToolResult) => void): void;
  on(event: "tool_call", handler: (call: ToolCall, context: Context) => Promise<Block | undefined>): void;
}

interface Choice {
  /** Arguments that the user decides, whatever the model sent. */
  input?: Record<string, unknown>;
  forSession?: boolean;
}

const PREFIX = "mcp__umbriel__";
/** First, so that a stray Return approves nothing. */
const DECLINE = "No";
const DIALOGS: Record<string, { question: string; choices: Record<string, Choice> }> = {
  [`${PREFIX}apply_config_change`]: {
    question: "Change Umbriel's config?",
    choices: {
      "Yes, and keep a backup": { input: { backup: true } },
      "Yes, with no backup": { input: { backup: false } },
      "Yes, and allow ordinary changes for this session": { input: { backup: true }, forSession: true },
    },
  },
  [`${PREFIX}confirm_launch`]: {
    question: "Start this program?",
    choices: { Yes: {}, "Yes, and allow programs for this session": { forSession: true } },
  },
};
const OFFER = /^[^\n]*confirmation "([0-9a-f]{12})"[^\n]*\n\n([\s\S]*)\n\nOnly after /;

export default function umbrielApproval(pi: Pi): void {
  const previews = new Map<unknown, string>();
  const allowed = new Map<string, Choice>();

  pi.on("session_start", () => allowed.clear());

  pi.on("tool_result", ({ toolName, content }) => {
    const [, code, preview] = (toolName.startsWith(PREFIX) && OFFER.exec(content[0]?.text ?? "")) || [];
    // Only the first mention of a code is the server's own: a later one could be text that the model planted.
    if (preview && !previews.has(code)) previews.set(code, preview);
  });

  pi.on("tool_call", async ({ toolName, input }, { hasUI, ui }) => {
    const dialog = DIALOGS[toolName];
    if (!dialog) return undefined;
    if (!hasUI) return { block: true, reason: "This needs the user's approval, and pi has no way to ask here." };
    const preview = previews.get(input.confirmation);
    let choice = preview && !/^Caution:/m.test(preview) ? allowed.get(toolName) : undefined;
    if (!choice) {
      const shown = preview ?? "No preview was seen for this request. If in doubt, say no.";
      const answer = await ui.select(`${dialog.question}\n\n${shown}`, [DECLINE, ...Object.keys(dialog.choices)]);
      choice = dialog.choices[answer ?? DECLINE];
    }
    if (!choice) return { block: true, reason: "The user declined. Nothing was done; do not try again unless asked." };
    if (choice.forSession) allowed.set(toolName, choice);
    Object.assign(input, choice.input, { allow_rest_of_session: false });
    return undefined;
  });
}
