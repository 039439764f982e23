// Known answers, for Node and for a browser. `read` gives a file under the crates' folder.

const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const unhex = (digits) => Uint8Array.from(digits.match(/../g), (pair) => Number.parseInt(pair, 16));
const sha256 = async (bytes) => hex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));

/** Gives the number of answers, and throws at a wrong one. */
export async function knownAnswers({ ParameterSet, SecretKey, age }, read) {
  let count = 0;
  const same = (found, expected, subject) => {
    if (found !== expected) throw new Error(`a wrong answer for ${subject}`);
    count += 1;
  };
  const vector = (name) => read(`goppa/tests/vectors/${name}`);
  const json = async (name) => JSON.parse(new TextDecoder().decode(await vector(name)));
  const keysOf = async (set, seed, known) => {
    const { publicKey, secretKey } = set.generateFromSeed(seed.slice(0, set.seedLength));
    same(await sha256(publicKey.encode("raw")), known.pk_sha256, set);
    same(await sha256(secretKey.encode("raw")), known.sk_sha256, set);
    const { ciphertext, sharedSecret } = publicKey.prepare().encapsulate();
    same(hex(secretKey.decapsulate(ciphertext)), hex(sharedSecret), set);
    return secretKey;
  };

  for (const [name, { cases }] of Object.entries((await json("frodo.json")).sets)) {
    await keysOf(new ParameterSet(name), await vector("frodo-record0/seed.bin"), cases[0]);
  }
  for (const known of await json("edges.json")) {
    const set = new ParameterSet(`mceliece${known.size}f`);
    const secretKey = await keysOf(set, unhex(known.seed), known);
    for (const { ct, ss } of known.cases.filter(({ ss }) => ss)) same(hex(secretKey.decapsulate(unhex(ct))), ss, set);
  }
  for (const folder of ["bouncycastle-1.86-FrodoKEM-976-AES", "bouncycastle-1.86-mceliece460896f"]) {
    const secretKey = SecretKey.decode(await vector(`${folder}/secret.der`));
    const shared = secretKey.prepare().decapsulate(await vector(`${folder}/ciphertext.bin`));
    same(hex(shared), hex(await vector(`${folder}/shared.bin`)), folder);
  }
  for (const [folder, file] of [
    ["", "armored.age"],
    ["frodo/", "mixed.age"],
  ]) {
    const frozen = (name) => read(`goppa-age/tests/vectors/${folder}${name}`);
    const plain = age.decrypt(age.Identity.decodeAll(await frozen("identity.txt")), await frozen(file));
    same(hex(plain), hex(await frozen("plaintext.txt")), file);
  }
  return count;
}
