// Times the package beside its build without vectors and beside npm's others, and prints one JSON object.

import assert from "node:assert/strict";
import * as liboqs from "@oqs/liboqs-js";
import * as goppa from "goppa";
import * as portable from "goppa-portable";
import mcelieceNist from "mceliece-nist";

assert.deepEqual([goppa.backend, portable.backend], ["simd128", "portable"]);
const SETS = ["mceliece348864f", "mceliece6688128f", "FrodoKEM-976-AES", "FrodoKEM-976-SHAKE"];

/** Each side takes the raw keys, and gives its three operations. */
const ours = (build) => async (set, raw) => {
  const [to, by] = [build.PublicKey.fromBytes(set, raw.publicKey), build.SecretKey.fromBytes(set, raw.secretKey)];
  const keygen = () => {
    for (const key of Object.values(to.set.generate())) key.free();
  };
  return { keygen, encap: () => to.encapsulate().ciphertext, decap: (ciphertext) => by.decapsulate(ciphertext) };
};

async function fromLiboqs(set, raw) {
  const name = set.replace("mceliece", "ClassicMcEliece").replaceAll("-", "").toLowerCase();
  const kem = await Object.entries(liboqs).find(([key]) => key.toLowerCase() === `create${name}`)[1]();
  return {
    keygen: () => kem.generateKeyPair(),
    encap: () => kem.encapsulate(raw.publicKey).ciphertext,
    decap: (ciphertext) => kem.decapsulate(ciphertext, raw.secretKey),
  };
}

async function fromMcelieceNist(set, raw) {
  if (!set.startsWith("mceliece")) return undefined;
  const kem = new mcelieceNist.McEliece(set);
  return {
    keygen: () => kem.keypair(),
    encap: () => kem.generateKey(raw.publicKey).encryptedKey,
    decap: (ciphertext) => kem.decryptKey(raw.secretKey, ciphertext),
  };
}

const SIDES = { goppa: ours(goppa), portable: ours(portable), liboqs: fromLiboqs, mceliece_nist: fromMcelieceNist };
const figures = {};
for (const set of SETS) {
  console.error(`racing at ${set}`);
  const sides = [];
  for (const [name, load] of Object.entries(SIDES)) {
    const { publicKey, secretKey } = new goppa.ParameterSet(set).generate();
    const side = await load(set, { publicKey: publicKey.encode("raw"), secretKey: secretKey.encode("raw") });
    const ciphertext = side?.encap();
    if (!side) continue;
    assert.deepEqual([...side.decap(ciphertext)], [...secretKey.decapsulate(ciphertext)], name);
    sides.push({ name, side, ciphertext });
  }
  for (const operation of ["keygen", "encap", "decap"]) {
    const times = Object.fromEntries(sides.map(({ name }) => [name, []]));
    for (let turn = 0; turn < 3; turn++) {
      for (const { name, side, ciphertext } of sides) {
        // Each turn lasts long enough for the engine's optimising compiler to take over.
        for (const end = performance.now() + 100; performance.now() < end; ) {
          const start = performance.now();
          side[operation](ciphertext);
          times[name].push(1000 * (performance.now() - start));
        }
      }
    }
    const median = (name) => times[name].sort((a, b) => a - b)[times[name].length >> 1];
    const peers = sides.slice(2).map(({ name }) => [`speedup_${name}`, median(name) / median("goppa")]);
    const speedup = Math.min(...peers.map(([, ratio]) => ratio));
    const own = Object.entries({ microseconds: median("goppa"), gain: median("portable") / median("goppa"), speedup });
    for (const [unit, value] of [...own, ...peers]) figures[`${set}.${operation}.${unit}`] = value;
  }
}
console.log(JSON.stringify(figures));
