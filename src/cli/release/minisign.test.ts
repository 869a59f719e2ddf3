import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { Failure } from "../../base/failure";
import { verifySignature } from "./minisign";

const read = (path) => readFileSync(`${import.meta.dir}/../../../${path}`);
const sums = read("release/SHA256SUMS");
const signature = read("SHA256SUMS.sig").toString();
const key = read("release/minisign.pub").toString();
const comment = /^trusted comment: (.*)/m.exec(signature)[1];

test("accepts the committed signature, with either line ending", () => {
  expect(verifySignature(sums, signature, key)).toBe(comment);
  expect(verifySignature(sums, signature.replaceAll("\n", "\r\n"), key.replaceAll("\n", "\r\n"))).toBe(comment);
});

test("refuses the sums with any one bit changed", () => {
  for (const [at, byte] of sums.entries()) {
    expect(() => verifySignature(sums.with(at, byte ^ (1 << (at % 8))), signature, key)).toThrow("does not match");
  }
});

test("no edit of the signature file crashes it, or gets another comment accepted", () => {
  const edit = fc.tuple(fc.nat(signature.length), fc.nat(3), fc.string({ unit: "binary", maxLength: 3 }));
  fc.assert(
    fc.property(edit, ([at, removed, inserted]) => {
      try {
        return (
          verifySignature(sums, signature.slice(0, at) + inserted + signature.slice(at + removed), key) === comment
        );
      } catch (error) {
        return error instanceof Failure;
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
