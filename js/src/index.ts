/** FrodoKEM and Classic McEliece. The code is unaudited, and Classic McEliece was weakened on paper in 2026. */

import { type Bytes, bytes, call, Handle, joined, optional, passphraseIn, type Results, text } from "./native.js";

export * as age from "./age.js";
export { type Bytes, GoppaError } from "./native.js";

/** `simd128`, or `portable` in a build without vectors. */
export const backend: string = text(call("backend").bytes[0]);

/** How a key is written. The default is `pem`, or `raw` for a set that has nothing else. */
export type Format = "pem" | "der" | "raw" | "botan" | "botan-pem";

export interface KeyPair {
  publicKey: PublicKey;
  secretKey: SecretKey;
}

/** A parameter set, and its lengths in bytes. */
export class ParameterSet {
  readonly name: string;
  readonly publicKeyLength: number;
  readonly secretKeyLength: number;
  readonly ciphertextLength: number;
  readonly sharedSecretLength: number;
  readonly seedLength: number;

  /** Takes a name such as `FrodoKEM-976-AES` or `mceliece6688128f`, in any letter case. */
  constructor(name: string) {
    const words = text(call("describe", name).bytes[0]).split(" ");
    this.name = String(words[0]);
    this.publicKeyLength = Number(words[1]);
    this.secretKeyLength = Number(words[2]);
    this.ciphertextLength = Number(words[3]);
    this.sharedSecretLength = Number(words[4]);
    this.seedLength = Number(words[5]);
  }

  static all(): ParameterSet[] {
    return call("sets").bytes.map((name) => new ParameterSet(text(name)));
  }

  /** Generates a key pair with the host's generator. */
  generate(): KeyPair {
    return pair(call("generate", this.name));
  }

  /** Generates the key pair that follows from `seed`, which must be as secret and as random as a key. */
  generateFromSeed(seed: Bytes): KeyPair {
    return pair(call("generate", this.name, bytes(seed)));
  }

  toString(): string {
    return this.name;
  }
}

const pair = (results: Results): KeyPair => ({
  publicKey: new PublicKey(results, 0),
  secretKey: new SecretKey(results, 1),
});

class Key extends Handle {
  readonly set: ParameterSet;

  /** @internal */
  constructor(results: Results, index = 0) {
    super(results?.objects?.[index]);
    this.set = new ParameterSet(text(results.bytes[index]));
  }
}

export class PublicKey extends Key {
  /** Copies and checks a raw key. */
  static fromBytes(set: ParameterSet | string, key: Bytes): PublicKey {
    return new PublicKey(call("public_from_bytes", String(set), bytes(key)));
  }

  /** Reads a key file's content. Only a raw key needs `set`. A certificate is not verified. */
  static decode(file: Bytes | string, options: { set?: ParameterSet | string } = {}): PublicKey {
    return new PublicKey(call("decode_public", file, String(options.set ?? "")));
  }

  encode(format?: Format): Uint8Array {
    return joined(call("encode", this, format ?? ""));
  }

  /** Makes a shared secret, which is yours to wipe, and the ciphertext that carries it. */
  encapsulate(): { ciphertext: Uint8Array; sharedSecret: Uint8Array } {
    const [ciphertext, sharedSecret] = call("encapsulate", this).bytes as [Uint8Array, Uint8Array];
    return { ciphertext, sharedSecret };
  }

  /** The same key, readied for many encapsulations. Only FrodoKEM gains. */
  prepare(): PublicKey {
    return new PublicKey(call("prepare", this));
  }
}

export class SecretKey extends Key {
  /** Copies and checks a raw key. */
  static fromBytes(set: ParameterSet | string, key: Bytes): SecretKey {
    return new SecretKey(call("secret_from_bytes", String(set), bytes(key)));
  }

  /** Reads a key file's content. Only a raw key needs `set`. */
  static decode(
    file: Bytes | string,
    options: { set?: ParameterSet | string; passphrase?: Bytes | string } = {},
  ): SecretKey {
    return new SecretKey(call("decode_secret", file, String(options.set ?? ""), ...optional(options.passphrase)));
  }

  /** The key's file, which is yours to wipe. With a `passphrase` it is encrypted. */
  encode(format?: Format, options: { passphrase?: Bytes | string } = {}): Uint8Array {
    return joined(call("encode", this, format ?? "", ...passphraseIn(options)));
  }

  /** A wrong ciphertext of the right length gives an unrelated secret, and no error. */
  decapsulate(ciphertext: Bytes): Uint8Array {
    return joined(call("decapsulate", this, bytes(ciphertext)));
  }

  publicKey(): PublicKey {
    return new PublicKey(call("public_key", this));
  }

  /** Does once the work that all of this key's decapsulations share. */
  prepare(): PreparedKey {
    return new PreparedKey(call("prepare", this).objects[0]);
  }
}

export class PreparedKey extends Handle {
  decapsulate(ciphertext: Bytes): Uint8Array {
    return joined(call("decapsulate", this, bytes(ciphertext)));
  }
}
