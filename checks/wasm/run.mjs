// Holds the module to record 0 of every set, then runs a key exchange in it.
//
//     node run.mjs MODULE.wasm record0.json

import assert from "node:assert/strict";
import { createHash, webcrypto } from "node:crypto";
import { readFileSync } from "node:fs";

const [modulePath, vectorsPath] = process.argv.slice(2);
const digests = {};

// The module's memory may grow between calls, so a view is never kept.
const view = (start, length) => new Uint8Array(instance.exports.memory.buffer, start, length);

const host = {
  fill_random: (start, length) => void webcrypto.getRandomValues(view(start, length)),
  take_record(name, nameLength, record, recordLength) {
    const set = new TextDecoder().decode(view(name, nameLength));
    digests[set] = createHash("sha256").update(view(record, recordLength)).digest("hex");
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(modulePath), { host });

instance.exports.give_records();
const vectors = Object.entries(JSON.parse(readFileSync(vectorsPath, "utf8")));
assert.deepEqual(digests, Object.fromEntries(vectors.map(([set, { nistkat }]) => [set, nistkat])));
assert.equal(instance.exports.exchange_agrees(), 1);
console.log(`Node ${process.version}: record 0 of ${vectors.length} sets, and a key exchange`);
