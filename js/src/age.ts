/** age files, under a hybrid that is our own unaudited construction. */

import { type Bytes, bytes, call, Handle, joined, optional, passphraseIn, text } from "./native.js";

/** The secret that opens files. */
export class Identity extends Handle {
  static generate(kem: "frodokem" | "mceliece" = "frodokem"): Identity {
    return new Identity(call("generate_identity", kem).objects[0]);
  }

  /** Reads every Goppa identity in a file's content. */
  static decodeAll(file: Bytes | string, options: { passphrase?: Bytes | string } = {}): Identity[] {
    const { objects } = call("decode_identities", file, ...optional(options.passphrase));
    return objects.map((number) => new Identity(number));
  }

  /** The identity's file, which is yours to wipe. With a `passphrase` it is encrypted. */
  encode(options: { passphrase?: Bytes | string } = {}): Uint8Array {
    return joined(call("encode", this, ...passphraseIn(options)));
  }

  recipient(): Recipient {
    return new Recipient(call("recipient", this).objects[0]);
  }
}

/** The public half of an identity. */
export class Recipient extends Handle {
  static decode(file: Bytes | string): Recipient {
    return new Recipient(call("decode_recipient", file).objects[0]);
  }

  encode(): Uint8Array {
    return joined(call("encode", this));
  }

  /** The recipient string, `age1goppa1...`. */
  override toString(): string {
    return text(call("string", this).bytes[0]);
  }
}

/** Encrypts `data`. A recipient that is a string is one of age's own, `age1pq1...`. */
export function encrypt(
  recipients: Iterable<Recipient | string>,
  data: Bytes,
  options: { armor?: boolean } = {},
): Uint8Array {
  return joined(call(options.armor ? "encrypt_armored" : "encrypt", bytes(data), ...recipients));
}

/** Decrypts a binary or an armoured file. It gives nothing unless all of it is authentic. */
export function decrypt(identities: Iterable<Identity>, file: Bytes | string): Uint8Array {
  return joined(call("decrypt", file, ...identities));
}
