import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { inspect } from "node:util";
import { knownAnswers } from "./answers.js";

// The package keeps its memory to itself, so that is taken as the module starts.
let memory;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...given) => {
  const started = await instantiate(...given);
  memory ??= started.instance.exports.memory;
  return started;
};
const goppa = await import("goppa");

const { age, ParameterSet, PublicKey, SecretKey } = goppa;
const read = (name) => readFile(`${process.env.GOPPA_ROOT}/${name}`);
const set = new ParameterSet("frodokem-640-aes");

test("known answers, with vectors", async () => {
  assert.equal(goppa.backend, "simd128");
  assert.ok((await knownAnswers(goppa, (name) => read(`crates/${name}`))) > 100);
});

test("the manual's examples run", async () => {
  const examples = [...String(await read("docs/javascript.md")).matchAll(/```js\n(.*?)```/gs)];
  assert.ok(examples.length > 0);
  for (const [, code] of examples) {
    const resolved = code.replace('"goppa"', JSON.stringify(import.meta.resolve("goppa")));
    await import(`data:text/javascript,${encodeURIComponent(resolved)}`);
  }
});

test("key files come back, as bytes in any container or as text", () => {
  const { publicKey, secretKey } = set.generate();
  const pem = publicKey.encode();
  const padded = new Uint8Array([1, ...pem, 2]);
  for (const file of [pem.buffer, new DataView(padded.buffer, 1, pem.length), new TextDecoder().decode(pem)]) {
    assert.deepEqual(PublicKey.decode(file).encode("raw"), secretKey.publicKey().encode("raw"));
  }
  const locked = secretKey.encode("der", { passphrase: "example" });
  assert.throws(() => SecretKey.decode(locked, { passphrase: "other" }), { code: "KeyFile", message: /passphrase/ });
  assert.deepEqual(SecretKey.decode(locked, { passphrase: "example" }).encode(), secretKey.encode());
  const view = new DataView(new ArrayBuffer(8));
  for (const slip of [
    "example",
    "",
    1234,
    view,
    Promise.resolve(),
    { passphrase: undefined },
    { passphrase: publicKey },
  ]) {
    assert.throws(() => secretKey.encode("der", slip), TypeError);
  }
});

test("bad input is named, and the next call works", () => {
  const { publicKey, secretKey } = set.generate();
  const { ciphertext, sharedSecret } = publicKey.encapsulate();
  for (const [attempt, error] of [
    [() => new ParameterSet("kyber"), { name: "GoppaError", code: "UnknownSet" }],
    [() => secretKey.decapsulate(ciphertext.slice(1)), { code: "Length", message: /9752/ }],
    [() => secretKey.decapsulate("00ff"), TypeError],
    [() => PublicKey.decode(7), TypeError],
    [() => PublicKey.fromBytes(set, new Uint8Array(set.publicKeyLength)), { code: "BlankPublicKey" }],
    [() => set.generateFromSeed(new Uint8Array(set.seedLength)), { code: "WeakSeed" }],
    [() => set.generateFromSeed(undefined), TypeError],
    [() => publicKey.encode("jwk"), { code: "UnknownFormat" }],
    [() => age.encrypt([publicKey], ciphertext), { code: "WrongType" }],
    [() => age.encrypt(["age1qqqq"], ciphertext), { message: /not post-quantum/ }],
    [() => age.encrypt([], ciphertext), { code: "RecipientCount" }],
  ]) {
    assert.throws(attempt, error);
    assert.deepEqual(secretKey.decapsulate(ciphertext), sharedSecret);
  }
  assert.ok(inspect(secretKey).length + JSON.stringify(secretKey).length < 500);
  secretKey.free();
  assert.throws(() => secretKey.decapsulate(ciphertext), { code: "Freed" });
});

test("no secret stays in the module's memory", () => {
  const holds = (secret) =>
    [0, secret.length >> 1].some((at) => Buffer.from(memory.buffer).includes(secret.slice(at, at + 8)));
  for (const name of ["FrodoKEM-976-AES", "FrodoKEM-640-SHAKE", "mceliece348864f"]) {
    const seed = crypto.getRandomValues(new Uint8Array(new ParameterSet(name).seedLength));
    const { publicKey, secretKey } = new ParameterSet(name).generateFromSeed(seed);
    const start = secretKey.encode("raw").slice(0, 16);
    const { ciphertext, sharedSecret } = publicKey.encapsulate();
    assert.ok(holds(start) && !holds(sharedSecret), name);
    for (const key of [secretKey.prepare(), SecretKey.decode(secretKey.encode(), { set: name }), secretKey]) {
      key.decapsulate(ciphertext);
      key.free();
    }
    assert.deepEqual([start, seed.slice(0, 32), sharedSecret].map(holds), [false, false, false], name);
  }
  const [bob, plain] = [age.Identity.generate(), crypto.getRandomValues(new Uint8Array(100))];
  age.decrypt([bob], age.encrypt([bob.recipient()], plain));
  assert.ok(!holds(plain));
});

test("a generator that fails is an error", (context) => {
  context.mock.method(crypto, "getRandomValues", () => assert.fail());
  assert.throws(() => set.generate(), { code: "Random" });
});

test("a file of several chunks opens only whole, and only for its identity", () => {
  const [bob, eve] = [age.Identity.generate(), age.Identity.generate()];
  const plain = Uint8Array.from({ length: 200000 }, (_, index) => index % 251);
  for (const armor of [true, false]) {
    const file = age.encrypt([age.Recipient.decode(bob.recipient().encode())], plain, { armor });
    assert.deepEqual(age.decrypt([eve, bob], file), plain);
    assert.throws(() => age.decrypt([eve], file), { code: "WrongIdentity" });
    assert.throws(() => age.decrypt([bob], file.slice(0, -100)), { code: "Damaged" });
  }
});
