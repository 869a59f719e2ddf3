import { withDeadline } from "../../base/deadline";
import { Failure, messageOf } from "../../base/failure";

export interface Limits {
  maxBytes: number;
  /** How long the server may stay silent. */
  stallMs: number;
  progress?(received: number, total: number | undefined): void;
}

export async function download(url: string, { maxBytes, stallMs, progress }: Limits): Promise<Buffer> {
  const request = new AbortController();
  const patiently = <T>(work: Promise<T>): Promise<T> =>
    withDeadline(work, stallMs, `the server sent nothing for ${stallMs / 1000} s`);
  try {
    // The checksum is of the file as stored, so it must not be unpacked on the way.
    const options = { signal: request.signal, decompress: false, headers: { "Accept-Encoding": "identity" } };
    const response = await patiently(fetch(url, options));
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const total = Number(response.headers.get("Content-Length")) || undefined;
    const reader = response.body.getReader();
    const chunks: Uint8Array[] = [];
    let received = 0;
    for (let next = await patiently(reader.read()); !next.done; next = await patiently(reader.read())) {
      chunks.push(next.value);
      received += next.value.length;
      if (Math.max(received, total ?? 0) > maxBytes) throw new Error(`it is larger than ${maxBytes} bytes`);
      progress?.(received, total);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw new Failure(`Cannot download ${url}: ${messageOf(error).replace(/\. For more information.*|\.$/, "")}.`);
  } finally {
    request.abort();
  }
}
