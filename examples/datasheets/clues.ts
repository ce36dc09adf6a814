import {
  columnHeader,
  left,
  type Place,
  placeOf,
  type Row,
  right,
  rowText,
  sameColumn,
} from "lflens";

/** A part's number without its suffixes, as BC547 is for BC547BTA. */
const FAMILY =
  /\b(?:2N ?|2S[A-D] ?|B[A-Z] |[A-Z]{2,4})\d{3,4}(?:\/\d{1,4})*/g;
/** A number that stands alone, perhaps with a sign and a unit of volts. */
const VALUE = /(?<=^|\s)[-–−]? ?(\d{2,4})(?: ?V)?(?=\s|$)/g;

/** What the sheet says that the number is: its row and its column's header or, in a sentence, the words before it. */
export function label(row: Row): string {
  return placeOf(row, "b")?.cell
    ? `${rowText(row, "b")}\t${columnHeader(row, "b")}`
    : left(row, 8, "b");
}

/** The symbol or the name of the highest collector–emitter voltage, where no other symbol says otherwise. */
export function isCollectorEmitterLimit(row: Row): boolean {
  const text = label(row);
  const isNamed =
    /collector\W*(to\W*)?emitter\W*volt/i.test(text) &&
    !/CE[SRVX]|sat/i.test(text);
  return (
    (isNamed || /(?<!I ?)CEO/.test(text)) &&
    !isCondition(row) &&
    !repeatsRating(row) &&
    !isOneOfSeveral(row)
  );
}

/** The table of characteristics gives the limit again as a breakdown voltage, in rows that are harder to read. */
export function repeatsRating(row: Row): boolean {
  return (
    /breakdown|\(BR\)/i.test(label(row)) &&
    /(?<!B)V ?CEO|collector\W*emitter voltage/i.test(row.text)
  );
}

function valuesIn(text: string): string[] {
  return Array.from(text.matchAll(VALUE), ([, digits]) => digits);
}

/** A row such as "VCEO 65 45 30" is about several parts, and may not say which number is whose. */
export function isOneOfSeveral(row: Row): boolean {
  const place = placeOf(row, "b");
  if (place?.cell && familiesIn(place.columnHeader).length > 0)
    return false;
  if (
    place?.cell &&
    (sameColumn(row) ||
      partsInOrder(place) ||
      /CEO/.test(place.columnHeader))
  )
    return false;
  const around = place?.cell
    ? place.rowText
    : `${left(row, 2, "b")} ${row.b.text} ${right(row, 1, "b")}`;
  return (
    new Set(
      valuesIn(around.replace(FAMILY, "").replace(/=\s*\S+/g, "")),
    ).size > 1
  );
}

/** A number such as the 10 in "IC = 10 mA" says how something was measured. */
export function isCondition(row: Row): boolean {
  const [before, after] = [left(row, 3, "b"), right(row, 1, "b")];
  return (
    (/=\s*[-–−]?$/.test(before) && !/CEO/.test(before)) ||
    /^(?:[mµμun]?A|[°℃%]|m?W|[mµμun]s|[kM]?(?:Hz|Ω))/.test(after)
  );
}

/** "BC547/550" names two families. */
function familiesIn(text: string): string[] {
  return (text.match(FAMILY) ?? []).flatMap((names) => {
    const [first, ...numbers] = names.replace(" ", "").split("/");
    return [
      first,
      ...numbers.map(
        (number) => first.slice(0, -number.length) + number,
      ),
    ];
  });
}

/** The families that the number is given for. It is for the whole sheet if there are none. */
export function owners(row: Row): string[] {
  const place = placeOf(row, "b");
  if (!place?.cell) return familiesIn(label(row));
  const inHeader = familiesIn(place.columnHeader);
  if (inHeader.length > 0) return inHeader;
  const values = valuesIn(place.cellText);
  const inOrder = partsInOrder(place)?.filter(
    (_, at) => values[at] === row.b.text,
  );
  return inOrder?.flat() ?? familiesIn(place.rowText);
}

/** A cell may hold several numbers, with their parts listed beside it in the same order, by line or one by one. */
function partsInOrder({
  cellText,
  rowText,
}: Place): string[][] | undefined {
  const count = valuesIn(cellText).length;
  const byLine = rowText
    .split("\n")
    .map(familiesIn)
    .filter(({ length }) => length > 0);
  return [byLine, byLine.flat().map((family) => [family])].find(
    ({ length }) => count > 1 && length === count,
  );
}

export function isOwner(row: Row): boolean {
  return owners(row).some((family) =>
    row.a.text.toUpperCase().startsWith(family),
  );
}

/** A sheet also names parts that it is not about, to recommend them. */
export function isOnlyRecommended(row: Row): boolean {
  return row.a.mentions.every(({ sentence }) =>
    /compl[ei]ment|replace|recommend|please use|\bsee\b/i.test(
      row.text.slice(sentence.start, sentence.end),
    ),
  );
}

/** A sheet names its own parts at the top. A name that first comes much later is that of a figure, a reel or a note. */
export function isNamedInPassing(row: Row): boolean {
  const top = row.text.slice(0, 1500).toUpperCase();
  return (
    row.a.mentions.length < 3 &&
    !top.includes(row.a.text.toUpperCase().slice(0, 4)) &&
    !isOwner(row)
  );
}

/** Packages and standards have names like those of parts. */
export function isNoTransistor(row: Row): boolean {
  return /^(?:SO[TD]|TO|DO|SC|ISO|IEC|EN|STD|JESD|MIL|DFN|DS)\d/.test(
    row.a.text,
  );
}
