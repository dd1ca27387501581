/**
 * Python's pickle format, read as data. A pickle is a program for a stack machine, and Python would import and
 * call whatever it names. Here the caller says what each name means, and nothing else can happen.
 */

/** What the names and outside references in a pickle stand for. Either may throw to refuse one. */
export interface Meanings {
  /** For `module.name`: a value, or a function of the argument list if the pickle may call it. */
  global(name: string): unknown;
  reference(id: unknown): unknown;
}

const utf8 = new TextDecoder();

/** Reads one pickle after another. Dictionaries come as `Map`s, and tuples and lists as arrays. */
export class Unpickler {
  /** The first byte not yet read. */
  position = 0;
  #stack: unknown[] = [];
  #marked: unknown[][] = [];
  #memo = new Map<number, unknown>();

  constructor(private readonly bytes: Uint8Array, private readonly meanings: Meanings) {}

  load(): unknown {
    [this.#stack, this.#marked, this.#memo] = [[], [], new Map()];
    for (let code = this.#unsigned(1); code !== 0x2e; code = this.#unsigned(1)) { // STOP
      const instruction = this.#instructions[code];
      if (!instruction) {
        throw new Error(`its pickle has an instruction (${code}) that no table of weights needs`);
      }
      instruction();
    }
    return this.#pop();
  }

  readonly #instructions: Readonly<Record<number, () => unknown>> = {
    0x80: () => this.#take(1), // PROTO
    0x95: () => this.#take(8), // FRAME
    0x4e: () => this.#push(null), // NONE
    0x88: () => this.#push(true), // NEWTRUE
    0x89: () => this.#push(false), // NEWFALSE
    0x4b: () => this.#push(this.#unsigned(1)), // BININT1
    0x4d: () => this.#push(this.#unsigned(2)), // BININT2
    0x4a: () => this.#push(this.#signed(4)), // BININT
    0x8a: () => this.#push(this.#signed(this.#unsigned(1))), // LONG1
    0x47: () => this.#push(new DataView(this.#take(8).slice().buffer).getFloat64(0)), // BINFLOAT
    0x55: () => this.#push(this.#text(1)), // SHORT_BINSTRING, from Python 2
    0x54: () => this.#push(this.#text(4)), // BINSTRING, from Python 2
    0x8c: () => this.#push(this.#text(1)), // SHORT_BINUNICODE
    0x58: () => this.#push(this.#text(4)), // BINUNICODE
    0x28: () => { // MARK
      this.#marked.push(this.#stack);
      this.#stack = [];
    },
    0x29: () => this.#push([]), // EMPTY_TUPLE
    0x85: () => this.#push(this.#last(1)), // TUPLE1
    0x86: () => this.#push(this.#last(2)), // TUPLE2
    0x87: () => this.#push(this.#last(3)), // TUPLE3
    0x74: () => this.#push(this.#sinceMark()), // TUPLE
    0x5d: () => this.#push([]), // EMPTY_LIST
    0x61: () => this.#append(this.#last(1)), // APPEND
    0x65: () => this.#append(this.#sinceMark()), // APPENDS
    0x7d: () => this.#push(new Map()), // EMPTY_DICT
    0x73: () => this.#setItems(this.#last(2)), // SETITEM
    0x75: () => this.#setItems(this.#sinceMark()), // SETITEMS
    0x71: () => this.#memo.set(this.#unsigned(1), this.#stack.at(-1)), // BINPUT
    0x72: () => this.#memo.set(this.#unsigned(4), this.#stack.at(-1)), // LONG_BINPUT
    0x94: () => this.#memo.set(this.#memo.size, this.#stack.at(-1)), // MEMOIZE
    0x68: () => this.#push(this.#memo.get(this.#unsigned(1))), // BINGET
    0x6a: () => this.#push(this.#memo.get(this.#unsigned(4))), // LONG_BINGET
    0x63: () => this.#push(this.meanings.global(`${this.#line()}.${this.#line()}`)), // GLOBAL
    0x93: () => { // STACK_GLOBAL
      const parts = this.#last(2).map((part) => typeof part === "string" ? part : "?");
      this.#push(this.meanings.global(parts.join(".")));
    },
    0x51: () => this.#push(this.meanings.reference(this.#pop())), // BINPERSID
    0x52: () => { // REDUCE
      const [callee, args] = this.#last(2);
      if (typeof callee !== "function" || !Array.isArray(args)) throw malformed();
      this.#push(callee(args));
    },
    0x62: () => this.#pop(), // BUILD. It sets attributes, and those of a state dict say nothing of its weights.
  };

  #take(count: number): Uint8Array {
    if (count < 0 || this.position + count > this.bytes.length) throw new Error("its pickle does not end");
    return this.bytes.subarray(this.position, this.position += count);
  }

  #unsigned(size: number): number {
    return this.#take(size).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  #signed(size: number): number {
    const bits = this.#take(size).reduceRight((value, byte) => value * 256n + BigInt(byte), 0n);
    return Number(BigInt.asIntN(8 * size, bits));
  }

  #text(lengthSize: number): string {
    return utf8.decode(this.#take(this.#unsigned(lengthSize)));
  }

  #line(): string {
    const end = this.bytes.indexOf(0x0a, this.position);
    return utf8.decode(this.#take(end - this.position + 1)).trimEnd();
  }

  #push(value: unknown): void {
    this.#stack.push(value);
  }

  #last(count: number): unknown[] {
    if (this.#stack.length < count) throw malformed();
    return this.#stack.splice(-count);
  }

  #pop(): unknown {
    return this.#last(1)[0];
  }

  #sinceMark(): unknown[] {
    const [items, below] = [this.#stack, this.#marked.pop()];
    if (!below) throw malformed();
    this.#stack = below;
    return items;
  }

  #append(items: readonly unknown[]): void {
    const list = this.#stack.at(-1);
    if (!Array.isArray(list) || list === items) throw malformed();
    for (const item of items) list.push(item);
  }

  #setItems(items: readonly unknown[]): void {
    const map = this.#stack.at(-1);
    if (!(map instanceof Map)) throw malformed();
    for (let i = 0; i < items.length; i += 2) map.set(items[i], items[i + 1]);
  }
}

export function malformed(): Error {
  return new Error("its pickle is malformed");
}
