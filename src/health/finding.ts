export interface Finding {
  name: string;
  /** A `note` is worth knowing, but does not make the machine unready. */
  status: "ok" | "fail" | "note";
  detail: string;
  fix?: string;
}

export function isReady(findings: Finding[]): boolean {
  return findings.every(({ status }) => status !== "fail");
}

export function findingsText(findings: Finding[]): string {
  const lines = findings.flatMap(({ name, status, detail, fix }) => [
    `[${status}] ${name}: ${detail.replace(/\s*\n\s*/g, " ")}`,
    ...(fix ? [`  fix: ${fix}`] : []),
  ]);
  const problems = findings.filter(({ status }) => status === "fail").length;
  return [...lines, problems === 0 ? "Everything is ready." : `Not ready: ${problems} of the checks failed.`].join(
    "\n",
  );
}
