// The way into the WebAssembly module. `native/lib.rs` is the other side.

import base64 from "./module.js";

/** Why a call failed. No message holds a secret. */
export class GoppaError extends Error {
  override name = "GoppaError";
  /** The kind of cause, such as `Length`, `KeyFile` or `WrongIdentity`. */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

interface Exports {
  memory: WebAssembly.Memory;
  push_bytes(length: number): number;
  push_object(number: number): void;
  call(): number;
  free_object(number: number): void;
}

/** What a call gave: byte strings and the numbers of objects, each in order. */
export interface Results {
  bytes: Uint8Array[];
  objects: number[];
}

let results: Results = { bytes: [], objects: [] };

// The memory may grow during a call, so a view is never kept. Addresses arrive as signed numbers.
const view = (start: number, length: number) => new Uint8Array(native.memory.buffer, start >>> 0, length >>> 0);

const host = {
  take_bytes: (start: number, length: number) => void results.bytes.push(view(start, length).slice()),
  take_object: (number: number) => void results.objects.push(number),
  fill_random(start: number, length: number): boolean {
    // An exception would skip the module's wiping.
    try {
      crypto.getRandomValues(view(start, length));
      return true;
    } catch {
      return false;
    }
  },
};
const binary = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const native = (await WebAssembly.instantiate(binary, { host })).instance.exports as unknown as Exports;
const collector = new FinalizationRegistry(native.free_object);
const numbers = new WeakMap<Handle, number>();

/** An object in the module's memory. It is wiped by `free`, or else some time after it is last used. */
export class Handle {
  /** @internal */
  constructor(number: number | undefined) {
    if (typeof number !== "number") throw new TypeError("keys come from generate, decode or fromBytes");
    numbers.set(this, number);
    collector.register(this, number);
  }

  /** Wipes the object now. Using it afterwards is an error. */
  free(): void {
    native.free_object(numbers.get(this) as number);
  }
}

/** Bytes in any of their usual containers. */
export type Bytes = ArrayBufferView | ArrayBuffer;

/** Refuses a string, which could be meant as hex, as Base64 or as itself. */
export function bytes(value: Bytes): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw new TypeError("expected bytes, such as a Uint8Array");
}

export const text = (result: Uint8Array | undefined): string => new TextDecoder().decode(result);

export type Argument = Handle | Bytes | string;

/** An optional argument, to be spread at the end of a call. */
export const optional = (value: Argument | undefined): Argument[] => (value === undefined ? [] : [value]);

/** Makes a call. A string goes as UTF-8. */
export function call(name: string, ...values: Argument[]): Results {
  const copies: Uint8Array[] = [];
  const encode = (value: string) => copies[copies.push(new TextEncoder().encode(value)) - 1] as Uint8Array;
  try {
    // Everything is converted first, so that a wrong type leaves no argument behind.
    const all = [name, ...values].map((value) =>
      value instanceof Handle ? value : typeof value === "string" ? encode(value) : bytes(value),
    );
    for (const value of all) push(value);
  } finally {
    for (const copy of copies) copy.fill(0);
  }
  const given: Results = { bytes: [], objects: [] };
  results = given;
  try {
    if (native.call()) return given;
  } catch (error) {
    for (const piece of given.bytes) piece.fill(0);
    throw error;
  } finally {
    results = { bytes: [], objects: [] };
  }
  const [code, message] = given.bytes.splice(-2);
  for (const piece of given.bytes) piece.fill(0);
  throw new GoppaError(text(code), text(message));
}

function push(value: Handle | Uint8Array): void {
  if (value instanceof Handle) {
    native.push_object(numbers.get(value) as number);
    return;
  }
  const start = native.push_bytes(Math.min(value.length, 2 ** 32 - 1));
  if (start === 0) throw new GoppaError("Memory", `${value.length} bytes do not fit the module's memory`);
  view(start, value.length).set(value);
}

/** All of a call's bytes in one piece. */
export function joined({ bytes: pieces }: Results): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) {
    whole.set(piece, filled);
    filled += piece.length;
    piece.fill(0);
  }
  return whole;
}

/** The passphrase of `options`, if any. A mistake in them must not leave a key unencrypted. */
export function passphraseIn(options: { passphrase?: Bytes | string }): Argument[] {
  const isPlain = typeof options === "object" && Object.prototype.toString.call(options) === "[object Object]";
  if (!isPlain || options instanceof Handle || Object.keys(options).some((name) => name !== "passphrase")) {
    throw new TypeError("expected { passphrase }");
  }
  if (!("passphrase" in options)) return [];
  return [typeof options.passphrase === "string" ? options.passphrase : bytes(options.passphrase as Bytes)];
}
