import { expect, test } from "bun:test";
import fc from "fast-check";
import { parseCommandLine, UsageError } from "./arguments";

test("any command line is understood or is a usage error", () => {
  const known = [
    "install",
    "call",
    "help",
    "pi",
    "--profile",
    "full",
    "--toolsets=",
    "-hV",
    "-y",
    "--",
    "-",
    "--__proto__",
  ];
  const word = fc.oneof(
    fc.constantFrom(...known),
    fc.string({ unit: "binary" }),
    fc.string().map((text) => `--${text}`),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 5 }), (argv) => {
      try {
        parseCommandLine(argv);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
