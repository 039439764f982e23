// Holds the module to record 0 of every set, then runs a key exchange in it.
//
//     node run.mjs MODULE.wasm record0.json frodo.json

import assert from "node:assert/strict";
import { createHash, webcrypto } from "node:crypto";
import { readFileSync } from "node:fs";

const [modulePath, ...vectorPaths] = process.argv.slice(2);
const [mceliece, frodo] = vectorPaths.map((path) => JSON.parse(readFileSync(path, "utf8")));
const records = {};
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

// The module's memory may grow between calls, so a view is never kept.
const view = (start, length) => new Uint8Array(instance.exports.memory.buffer, start, length);

const host = {
  fill_random: (start, length) => void webcrypto.getRandomValues(view(start, length)),
  take_record(name, nameLength, record, recordLength) {
    const set = new TextDecoder().decode(view(name, nameLength));
    records[set] = new TextDecoder().decode(view(record, recordLength));
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(modulePath), { host });

instance.exports.give_records();
const sets = Object.keys({ ...mceliece, ...frodo.sets });
assert.deepEqual(Object.keys(records).sort(), sets.sort());
for (const [set, { nistkat }] of Object.entries(mceliece)) assert.equal(sha256(records[set]), nistkat, set);
for (const [set, { cases: [known] }] of Object.entries(frodo.sets)) {
  const field = (name) => Buffer.from(records[set].match(`\n${name} = (.*)`)[1], "hex");
  for (const name of ["pk", "sk", "ct"]) assert.equal(sha256(field(name)), known[`${name}_sha256`], set);
  assert.equal(field("ss").toString("hex"), known.ss, set);
}
assert.equal(instance.exports.exchange_agrees(), 1);
console.log(`Node ${process.version}: record 0 of ${sets.length} sets, and a key exchange`);
