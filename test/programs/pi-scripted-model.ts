// A pi extension that stands in for a model. A prompt is a JSON list of [tool, arguments], which it calls in turn,
// putting the latest confirmation code in place of CODE.
import { fauxAssistantMessage, fauxProvider, fauxToolCall } from "@earendil-works/pi-ai";

function nextStep({ messages }) {
  const start = messages.findLastIndex(({ role }) => role === "user");
  const results = messages.slice(start).filter(({ role }) => role === "toolResult");
  const step = JSON.parse(messages[start].content[0].text)[results.length];
  if (!step) return fauxAssistantMessage("Done.");
  const code = /"([0-9a-f]{12})"/.exec(results[0]?.content[0].text)?.[1];
  const input = JSON.parse(JSON.stringify(step[1]).replaceAll("CODE", code));
  return fauxAssistantMessage([fauxToolCall(`mcp__umbriel__${step[0]}`, input)], { stopReason: "toolUse" });
}

export default function scriptedModel(pi) {
  const faux = fauxProvider({ provider: "scripted", models: [{ id: "model" }] });
  faux.setResponses(Array(100).fill(nextStep));
  pi.registerProvider(faux.provider);
}
