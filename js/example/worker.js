// With a bundler, import from "goppa".
import { ParameterSet } from "../dist/index.js";

/** The last of five results, and the median time. The first runs wait for the engine's compiler. */
function timed(work) {
  let result;
  const times = Array.from({ length: 5 }, () => {
    const start = performance.now();
    result = work();
    return performance.now() - start;
  });
  return [result, times.sort((a, b) => a - b)[2].toFixed(1)];
}

self.onmessage = ({ data: name }) => {
  const set = new ParameterSet(name);
  const [{ publicKey, secretKey }, generating] = timed(() => set.generate());
  const [{ ciphertext, sharedSecret }, sending] = timed(() => publicKey.encapsulate());
  const [received, receiving] = timed(() => secretKey.decapsulate(ciphertext));
  const steps = [
    ["generate", "public key", set.publicKeyLength.toLocaleString(), generating],
    ["encapsulate", "ciphertext", ciphertext.length.toLocaleString(), sending],
    ["decapsulate", "shared secret", received.length, receiving],
  ];
  postMessage({ set: name, steps, agree: received.every((byte, index) => byte === sharedSecret[index]) });
  secretKey.free();
};
postMessage({ sets: ParameterSet.all().map(String) });
