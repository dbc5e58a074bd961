// Calls and replies, as tapes of 64-bit words. `value.rs` and `reply.rs`, in the crate
// gridwave-wasm, are the other end. Arguments are checked there, so any value can be sent.

const Sent = {
  missing: 0,
  flag: 1,
  number: 2,
  text: 3,
  list: 4,
  record: 5,
  bytes: 6,
  integers: 7,
  floats: 8,
  other: 9,
} as const;

/** No argument nests deeper than this, and a cycle must end somewhere. */
const DEEPEST = 6;

/** A longer buffer is given up after its call. */
const WORDS_KEPT = 1 << 12;

class Writer {
  words = new Float64Array(WORDS_KEPT);
  bytes = new Uint8Array(this.words.buffer);
  length = 0;

  /** Adds so many words, and returns the index of the first. */
  #extend(count: number): number {
    const start = this.length;
    this.length += count;
    if (this.length > this.words.length) {
      const old = this.words;
      this.words = new Float64Array(Math.max(this.length + WORDS_KEPT, 2 * old.length));
      this.bytes = new Uint8Array(this.words.buffer);
      this.words.set(old);
    }
    return start;
  }

  word(word: number): void {
    const at = this.#extend(1);
    this.words[at] = word;
  }

  #packed(items: Uint8Array | Uint8ClampedArray | Int32Array | Float64Array): void {
    this.word(items.length);
    const at = this.#extend(Math.ceil(items.byteLength / 8));
    this.bytes.set(new Uint8Array(items.buffer, items.byteOffset, items.byteLength), 8 * at);
  }

  text(text: string): void {
    const start = this.length;
    this.word(text.length);
    const at = 8 * this.#extend(Math.ceil(text.length / 8));
    // Most texts are short names in ASCII, for which a TextEncoder is slow.
    let seen = 0;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      this.bytes[at + index] = code;
      seen |= code;
    }
    if (seen > 127) {
      this.length = start;
      this.#packed(new TextEncoder().encode(text));
    }
  }

  list(items: readonly unknown[], depth: number): void {
    this.word(items.length);
    for (const item of items) this.#value(item, depth);
  }

  #value(value: unknown, depth: number): void {
    if (typeof value === "number" || typeof value === "boolean") {
      this.word(typeof value === "number" ? Sent.number : Sent.flag);
      this.word(Number(value));
    } else if (value === undefined || value === null) {
      this.word(Sent.missing);
    } else if (typeof value === "string") {
      this.word(Sent.text);
      this.text(value);
    } else if (typeof value !== "object") {
      this.#other(`a ${typeof value}`);
    } else if (depth === DEEPEST) {
      this.#other("something nested so deeply");
    } else if (Array.isArray(value)) {
      this.word(Sent.list);
      this.list(value, depth + 1);
    } else {
      this.#object(value, depth + 1);
    }
  }

  #object(value: object, depth: number): void {
    // Unlike `instanceof`, the tag also knows the arrays of another realm, such as a frame's.
    const tag = (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
    if (tag === undefined) {
      const keys = Object.keys(value);
      this.word(Sent.record);
      this.word(keys.length);
      for (const key of keys) {
        this.text(key);
        this.#value((value as Record<string, unknown>)[key], depth);
      }
    } else if (!ArrayBuffer.isView(value) || tag === "DataView" || tag.startsWith("Big")) {
      this.#other(tag);
    } else if (tag === "Uint8Array" || tag === "Uint8ClampedArray" || tag === "Int32Array") {
      this.word(tag === "Int32Array" ? Sent.integers : Sent.bytes);
      this.#packed(value as Uint8Array | Int32Array);
    } else {
      const numbers = value as Float64Array;
      this.word(Sent.floats);
      this.#packed(tag === "Float64Array" ? numbers : new Float64Array(numbers));
    }
  }

  #other(kind: string): void {
    this.word(Sent.other);
    this.text(kind);
  }
}

let spare: Writer | undefined;

/** A call's tape. It is valid until the next one is written. */
export function write(name: string, parameters: readonly unknown[]): Float64Array {
  // A getter among the arguments may make a call of its own, which must find no writer to share.
  const writer = spare ?? new Writer();
  spare = undefined;
  writer.length = 0;
  writer.text(name);
  writer.list(parameters, 0);
  if (writer.words.length === WORDS_KEPT) spare = writer;
  return writer.words.subarray(0, writer.length);
}

/** The same tape, for keeping. A long one has a buffer of its own, and is copied only if that is much too large. */
export function writeToKeep(name: string, parameters: readonly unknown[]): Float64Array {
  const tape = write(name, parameters);
  const isSnug = tape.length > WORDS_KEPT && tape.buffer.byteLength < 1.25 * tape.byteLength;
  return isSnug ? tape : tape.slice();
}

type Kind<T> = new (buffer: ArrayBuffer, address: number, length: number) => T;

/** Reads replies from a module's memory, for as long as that does not grow. */
export class Reader {
  readonly words: Float64Array;
  readonly #buffer: ArrayBuffer;
  readonly #integers: Int32Array;
  /** The keys of records, by their address in the module. */
  readonly #keys = new Map<number, { length: number; key: string }>();
  #at = 0;

  constructor(buffer: ArrayBuffer) {
    this.#buffer = buffer;
    this.words = new Float64Array(buffer);
    this.#integers = new Int32Array(buffer);
  }

  /** The reply at an address. If it is a field's values, they are copied to `out`, when given. */
  read(address: number, out?: Int32Array | Float64Array): unknown {
    this.#at = address / 8;
    const tag = this.words[this.#at];
    if (out === undefined || (tag !== 7 && tag !== 8)) return this.#value();
    this.#at++;
    out.set(tag === 7 ? this.#view(Int32Array) : this.#view(Float64Array));
    return out;
  }

  #word(): number {
    return this.words[this.#at++] as number;
  }

  #view<T>(kind: Kind<T>): T {
    return new kind(this.#buffer, this.#word(), this.#word());
  }

  /** Unlike `slice`, a constructor does not clear the new array first. */
  #copy<T>(kind: Kind<T> & (new (items: NoInfer<T>) => T)): T {
    return new kind(this.#view(kind));
  }

  #value(): unknown {
    switch (this.#word()) {
      case 0:
        return null;
      case 1:
        return this.#word() !== 0;
      case 2:
        return this.#word();
      case 3:
        return this.#text();
      case 4:
        return this.#list();
      case 5:
        return this.#record();
      case 6:
        return this.#copy(Uint8Array);
      case 7:
        return this.#copy(Int32Array);
      case 8:
        return this.#copy(Float64Array);
      case 9:
        return this.#copy(Int8Array);
      case 10:
        return this.#cells();
      case 12:
        return this.#sequence();
      default: {
        const [isTypeError, message, option, cell] = this.#list() as [
          boolean,
          string,
          ...unknown[],
        ];
        throw Object.assign(new (isTypeError ? TypeError : RangeError)(message), { option, cell });
      }
    }
  }

  #text(): string {
    return new TextDecoder().decode(this.#view(Uint8Array));
  }

  #list(): unknown[] {
    const items = [];
    for (let left = this.#word(); left > 0; left--) items.push(this.#value());
    return items;
  }

  #record(): Record<string, unknown> {
    const record: Record<string, unknown> = {};
    for (let left = this.#word(); left > 0; left--) {
      const key = this.#key();
      record[key] = this.#value();
    }
    return record;
  }

  #key(): string {
    const address = this.words[this.#at] as number;
    const length = this.words[this.#at + 1] as number;
    let known = this.#keys.get(address);
    // The linker may let a key share its start with a longer one.
    if (known?.length === length) {
      this.#at += 2;
    } else {
      known = { length, key: this.#text().replace(/_(.)/g, (_, first) => first.toUpperCase()) };
      this.#keys.set(address, known);
    }
    return known.key;
  }

  #sequence(): number[] {
    const start = this.#word() / 8;
    const numbers = new Array<number>(this.#word());
    for (let at = 0; at < numbers.length; at++) numbers[at] = this.words[start + at] as number;
    return numbers;
  }

  #cells(): unknown[] {
    const [flat, start] = [this.#integers, this.#word() / 4];
    const end = start + this.#word();
    const width = this.#word();
    const cells = [];
    for (let at = start; at < end; at += width) {
      cells.push(width === 2 ? [flat[at], flat[at + 1]] : [flat[at], flat[at + 1], flat[at + 2]]);
    }
    return cells;
  }
}
