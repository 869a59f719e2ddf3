import { expect, test } from "bun:test";
import fc from "fast-check";
import * as v from "valibot";
import { startBus } from "../../test/support/bus";
import { BUS_DAEMON, busAt, sessionBus, socketsOf } from "./dbus";

const getId = { ...BUS_DAEMON, member: "GetId" };
const abstract = () => `unix:abstract=umbriel-test%20${crypto.randomUUID()}`;

test("answers many overlapping calls over path and abstract sockets, skipping dead addresses", async () => {
  for (const listen of [undefined, abstract()]) {
    await using daemon = await startBus(listen);
    const bus = await busAt(`unix:path=/nonexistent/bus;${daemon.address}`);
    const patient = { ...getId, timeoutMs: 60_000 };
    const ids = await Promise.all(Array.from({ length: 1000 }, () => bus.call(patient, v.string())));
    expect(new Set(ids).size).toBe(1);
    expect(await bus.getAll(BUS_DAEMON, v.object({ Interfaces: v.array(v.string()) }))).toHaveProperty("Interfaces");
  }
});

test("sends repeated calls each to its own object with its own body", async () => {
  await using daemon = await startBus();
  const bus = await busAt(daemon.address);
  const common = { ...BUS_DAEMON, repeated: true, timeoutMs: 60_000 };
  const introspect = { ...common, interface: "org.freedesktop.DBus.Introspectable", member: "Introspect" };
  const paths = ["/", "/org", "/abc", "/org/freedesktop", "/org/freedesktip", "/org"];
  const ask = (repeated) => Promise.all(paths.map((path) => bus.call({ ...introspect, path, repeated })));
  const expected = await ask(false);
  expect(expected[1]).not.toBe(expected[2]);
  expect(await ask(true)).toEqual(expected);
  const owned = (name) => bus.call({ ...common, member: "NameHasOwner", signature: "s", body: [name] });
  expect(await Promise.all(["org.freedesktop.DBus", "org.freedesktop.DBut"].map(owned))).toEqual([true, false]);
});

test("keeps a connection, and makes a new one after the bus restarts", async () => {
  const address = abstract();
  const first = await startBus(address);
  const bus = await busAt(address);
  expect(await busAt(address)).toBe(bus);
  await first[Symbol.asyncDispose]();
  await expect(bus.call(getId)).rejects.toThrow();
  await expect(busAt(address)).rejects.toMatchObject({ absent: true });
  await using _second = await startBus(address);
  expect(await (await busAt(address)).call(getId)).toBeString();
});

test("tells absence, silence, cancellation and a wrong reply apart", async () => {
  await using daemon = await startBus();
  const bus = await busAt(daemon.address);
  await expect(bus.call({ ...getId, destination: "org.example.Nobody" })).rejects.toMatchObject({ absent: true });
  await expect(sessionBus({})).rejects.toMatchObject({ absent: true });
  await expect(bus.call(getId, v.number())).rejects.toThrow("unexpected answer to GetId");
  daemon.daemon.kill("SIGSTOP");
  await expect(bus.call({ ...getId, timeoutMs: 50 })).rejects.toThrow("did not answer GetId within 0.05 s");
  await expect(bus.call({ ...getId, signal: AbortSignal.abort(new Error("cancelled")) })).rejects.toThrow("cancelled");
});

test("reads any escaped socket path back, and never picks a network or program transport", () => {
  const roundTrips = (path) => socketsOf(`unix:guid=1,path=${encodeURIComponent(path)},x=y`)[0] === path;
  fc.assert(fc.property(fc.string({ unit: "grapheme", minLength: 1 }), roundTrips), { seed: 1 });
  expect(socketsOf("tcp:host=localhost,port=1;unixexec:path=/bin/true;autolaunch:")).toEqual([]);
});
