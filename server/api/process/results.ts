// Results pass through the JSON that the command line would write, so that the two can't differ.
import { Writable } from "node:stream";

export function asJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

/** Collects the JSON Lines that `write` sends to its stream, which come in whole lines. */
export async function inMemory<Line>(
  write: (out: Writable) => Promise<{ warnings: string[] }>,
): Promise<{ rows: Line[]; warnings: string[] }> {
  const rows: Line[] = [];
  const out = new Writable({
    decodeStrings: false,
    write(text: string, _, done) {
      for (const line of text.split("\n")) if (line !== "") rows.push(JSON.parse(line));
      done();
    },
  });
  const { warnings } = await write(out);
  return { rows, warnings };
}
