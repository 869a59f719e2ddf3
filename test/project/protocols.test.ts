import { beforeAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { PROTOCOLS } from "../../native/protocols";
import { shippedInterfaces } from "../support/protocol-xml";

const onDebian = existsSync("/usr/share/keyrings/debian-archive-keyring.gpg") && Bun.which("apt-get");

describe.skipIf(!onDebian)("our table agrees with the XML that Debian ships (needs Debian)", () => {
  let shipped;
  beforeAll(async () => {
    shipped = await shippedInterfaces();
  });

  test.each(Object.entries(PROTOCOLS))("%s", (name, { version, requests, events }) => {
    const theirs = shipped.get(name);
    const table = (messages) => messages.map((message) => [message.name, message.signature]);
    expect(version).toBeLessThanOrEqual(theirs.version);
    expect(Object.entries(requests)).toEqual(table(theirs.requests).slice(0, Object.keys(requests).length));
    // An event that our version can receive and our table lacks would end the connection.
    const needed = Math.max(theirs.events.filter(({ since }) => since <= version).length, Object.keys(events).length);
    expect(Object.entries(events)).toEqual(table(theirs.events).slice(0, needed));
  });
});
