/** Keeps the values that were used last. */
export class Recent<Value> {
  /** The least recently used comes first. */
  private readonly values = new Map<string, Value>();

  constructor(private readonly capacity: number) {}

  get(key: string): Value | undefined {
    const value = this.values.get(key);
    return value && this.set(key, value);
  }

  set(key: string, value: Value): Value {
    this.values.delete(key);
    this.values.set(key, value);
    if (this.values.size > this.capacity) this.values.delete(this.values.keys().next().value as string);
    return value;
  }
}
