// Finds out which columns a paid LF reads, so that its answers outlast a change to the others.
import { inspect } from "node:util";
import type { Row } from "../../../core/row.ts";

/** It gathers what all calls in this process have read, since an LF may remember it from one call to the next. */
export class RowWatcher {
  /** Undefined stands for the whole row. */
  private names: Set<string> | undefined = new Set();
  private readonly rows = new WeakMap<object, Row>();

  constructor() {
    // A proxy can't be cloned, so its row is put in its place.
    const clone = structuredClone;
    globalThis.structuredClone = (value, options) => clone(this.withoutProxies(value), options);
  }

  get columns(): string[] | undefined {
    return this.names && [...this.names];
  }

  /** A missing column is noted too, since the LF might answer otherwise once it is there. */
  watch(row: Row): Row {
    const noted = (name: string | symbol): Row => {
      if (typeof name === "string") this.names?.add(name);
      return row;
    };
    // Node prints a proxy's target without going through the traps.
    const target = Object.create(Object.create(row, { [inspect.custom]: { value: () => this.whole(row) } }));
    const proxy = new Proxy(Object.freeze(Object.defineProperties(target, Object.getOwnPropertyDescriptors(row))), {
      get: (own, name) => (name === inspect.custom ? own[name] : Reflect.get(noted(name), name)),
      has: (_, name) => Reflect.has(noted(name), name),
      getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(noted(name), name),
      ownKeys: () => Reflect.ownKeys(this.whole(row)),
      getPrototypeOf: (own) => this.whole(own) && Reflect.getPrototypeOf(own),
    });
    this.rows.set(proxy, row);
    return proxy;
  }

  private whole(row: Row): Row {
    this.names = undefined;
    return row;
  }

  /** Copies the arrays and plain objects on the way to a watched row. `copies` keeps cycles as they are. */
  private withoutProxies<Value>(value: Value, copies = new Map<unknown, unknown>()): Value {
    if (typeof value !== "object" || value === null) return value;
    const row = this.rows.get(value);
    if (row) return this.whole(row) as Value;
    if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return value;
    if (copies.has(value)) return copies.get(value) as Value;
    const copy = Array.isArray(value) ? [...value] : { ...value };
    copies.set(value, copy);
    for (const [key, inner] of Object.entries(copy)) Reflect.set(copy, key, this.withoutProxies(inner, copies));
    return copy as Value;
  }
}
