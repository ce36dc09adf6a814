// Lists that a CSV cell holds as text. pandas writes them as Python prints them, which is not JSON.
import { tryParseJson } from "./cells.ts";
import type { Cell } from "./table.ts";

const STARTS_LIST = /^\s*(?:[[({]|array\()/;
/** A string, a wrapper of NumPy's, a number, a word, or any other character. */
const TOKEN =
  /u?'(?:[^'\\]|\\.)*'|u?"(?:[^"\\]|\\.)*"|(?:np\.\w+|array|list)\(|dtype=[^)]*|-?\d+(?:\.\d*)?(?:e[+-]?\d+)?|\w+|\S/gs;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U([\da-f]{8})|(.))/gs;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const WORDS = new Map(Object.entries({ None: "null", nan: "null", True: "true", False: "false" }));
const CLOSERS = new Map(Object.entries({ "[": "]", "(": "]", "{": "}" }));

/** The list or object that a text spells in JSON or as Python prints it. Any other cell stays as it is. */
export function parsedList(cell: Cell): Cell {
  if (typeof cell !== "string" || !STARTS_LIST.test(cell)) return cell;
  return tryParseJson(cell) ?? tryParseJson(jsonOfPython(cell)) ?? cell;
}

/** Commas are dropped and put in anew, since NumPy prints none and a tuple may end in one. */
function jsonOfPython(text: string): string {
  const closers: string[] = [];
  let [json, endsInValue] = ["", false];
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "," || token.startsWith("dtype=")) continue;
    if (token.length > 1 && token.endsWith("(")) closers.push("");
    else if (/^[\])}]$/.test(token)) [json, endsInValue] = [json + (closers.pop() ?? token), true];
    else if (token === ":") [json, endsInValue] = [`${json}:`, false];
    else {
      const closer = CLOSERS.get(token);
      if (closer) closers.push(closer);
      json += (endsInValue ? "," : "") + (token === "(" ? "[" : jsonOfValue(token));
      endsInValue = !closer;
    }
  }
  return json;
}

function jsonOfValue(token: string): string {
  const inner = /^u?['"](.*)['"]$/s.exec(token)?.[1];
  if (inner === undefined) return WORDS.get(token) ?? token.replace(/(?<=\d)\.$/, "");
  const unescaped = inner.replace(ESCAPE, (_, byte, unit, point, other) =>
    other === undefined
      ? String.fromCodePoint(Math.min(Number.parseInt(byte ?? unit ?? point, 16), 0x10ffff))
      : (ESCAPED[other] ?? other),
  );
  return JSON.stringify(unescaped);
}
