import { createHash, createPublicKey, verify } from "node:crypto";
import { Failure } from "../../base/failure";

const PUBLIC_KEY = /^untrusted comment: .*\r?\n(?<key>[A-Za-z0-9+/]{56})\s*$/;
const SIGNATURE =
  /^untrusted comment: .*\r?\n(?<first>[A-Za-z0-9+/]{99}=)\r?\ntrusted comment: (?<comment>.*)\r?\n(?<second>[A-Za-z0-9+/]{86}==)\s*$/;

/** minisign's name for Ed25519 over the file's BLAKE2b-512 hash. */
const ALGORITHM = "ED";

/** Both a key and a signature start with two bytes of algorithm and eight of key id. */
function fields(base64: string): { algorithm: string; keyId: string; body: Buffer } {
  const bytes = Buffer.from(base64, "base64");
  return { algorithm: bytes.toString("latin1", 0, 2), keyId: bytes.toString("hex", 2, 10), body: bytes.subarray(10) };
}

/** Returns the signed comment, or throws unless this key signed both it and `content`. */
export function verifySignature(content: Uint8Array, signatureFile: string, publicKeyFile: string): string {
  const keyText = PUBLIC_KEY.exec(publicKeyFile)?.groups?.key;
  if (!keyText) throw new Failure("This build's public key is not a minisign key.");
  const { first = "", comment = "", second = "" } = SIGNATURE.exec(signatureFile)?.groups ?? {};
  const signature = fields(first);
  if (signature.algorithm !== ALGORITHM) throw new Failure("The release's signature is not a minisign signature.");
  const { keyId, body } = fields(keyText);
  if (signature.keyId !== keyId) throw new Failure("The release is signed with a key that this build does not trust.");

  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: body.toString("base64url") } });
  const genuine =
    verify(null, createHash("blake2b512").update(content).digest(), key, signature.body) &&
    verify(null, Buffer.concat([signature.body, Buffer.from(comment)]), key, Buffer.from(second, "base64"));
  if (!genuine) throw new Failure("The release's signature does not match: it was changed after it was signed.");
  return comment;
}
