import fs from "node:fs";
import path from "node:path";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../support/cli.ts";
import { comments, IMPORT, LFS, ROWS } from "../../support/comments.ts";
import { exists, makeFolder, readText, toJsonLines } from "../../support/folders.ts";

const MAJORITY = { useGold: false, labelModel: "majority" };

const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const texts = (parent, selector) => all(parent, selector).map(({ textContent }) => textContent);
const numberIn = (node, attribute) => Number(node.getAttribute(attribute));
const ticks = (plot, axis) => texts(plot, `[aria-label="${axis}-axis tick label"] text`);
const positionOf = (node) => /translate\((.+?),(.+?)\)/.exec(node.getAttribute("transform")).slice(1).map(Number);

async function reportOf(root) {
  const { status, stdout, stderr } = await lflens(root, "report", "--out", "report.html");
  expect({ status, stdout }, stderr).toEqual({ status: 0, stdout: "" });
  const html = readText(root, "report.html");
  const { document } = parseHTML(html);
  const summary = Object.fromEntries(all(document, "dt").map((dt) => [dt.textContent, dt.nextSibling.textContent]));
  const sections = Object.fromEntries(all(document, "section").map((each) => [each.firstChild.textContent, each]));
  return { html, document, summary, sections, stderr };
}

/** The numbers in a matrix, each read off against the names on its axes. */
function readMatrix(plot) {
  const nameAt = (axis, position) =>
    all(plot, `[aria-label="${axis}-axis tick label"] text`).find(
      (tick) => positionOf(tick)[axis === "x" ? 0 : 1] === position,
    ).textContent;
  return Object.fromEntries(
    all(plot, '[aria-label="text"] text').map((text) => {
      const [x, y] = positionOf(text);
      return [`${nameAt("y", y)} / ${nameAt("x", x)}`, text.textContent];
    }),
  );
}

/** Turns a position into the share that the x axis gives it. */
function shareReader(plot) {
  const labels = all(plot, '[aria-label="x-axis tick label"] text');
  const [[left], [right]] = [labels[0], labels.at(-1)].map(positionOf);
  return (x) => (((x - left) / (right - left)) * Number.parseFloat(labels.at(-1).textContent)) / 100;
}

test("the page shows what can be counted by hand", async () => {
  const root = makeFolder(comments({ "rows.csv": `${ROWS}f,buy,1,SPAM\ng,free song,1,HAM\nh,hi,1,SPAM\n` }, MAJORITY));
  const { summary, sections } = await reportOf(root);
  expect(summary).toMatchObject({
    Rows: "8",
    Coverage: expect.stringMatching(/^75.0%/),
    Conflict: expect.stringMatching(/^25.0%/),
    "Label model": expect.stringContaining("Majority vote"),
    "Label score": expect.stringMatching(/7 gold rows: accuracy 57.1%.*has not seen/),
    Warnings: "None.",
  });
  expect(all(sections["All LFs"], "tbody tr").map((line) => texts(line, "th, td").toSpliced(6, 1))).toEqual([
    ["buy", "SPAM", "3", "37.5%", "12.5%", "12.5%", "100% of 3"],
    ["free", "SPAM", "3", "37.5%", "25.0%", "25.0%", "33% of 3"],
    ["song", "HAM", "3", "37.5%", "25.0%", "25.0%", "67% of 3"],
  ]);
  expect(readMatrix(sections.Conflicts)).toEqual({
    "buy / song": "1",
    "song / buy": "1",
    "free / song": "2",
    "song / free": "2",
  });
  expect(texts(sections.Conflicts, "title")).toContain(
    "free and song disagree on 2 rows.\nOf 2 with gold, free is right on 1 and song on 1.",
  );
  expect(texts(sections.Probabilities, "title")).toEqual([
    "0% to 5%: 1 row",
    "50% to 55%: 1 row",
    "65% to 70%: 1 row",
    "95% to 100%: 3 rows",
  ]);
  expect(sections.Probabilities.textContent).toContain("leaves out 2 rows without a vote");
  expect(readMatrix(sections["Labels against gold"])).toEqual({
    "HAM / HAM": "1",
    "HAM / SPAM": "1",
    "HAM / no label": "1",
    "SPAM / SPAM": "3",
    "SPAM / no label": "1",
  });
});

test("bars, dots and intervals stand where the figures of stats are on their axes", async () => {
  const root = makeFolder(comments({ "lfs/wide.ts": `${IMPORT}export const wide = lf(() => "HAM");` }));
  const { lfs } = await lflensJson(root, "stats");
  const { summary, sections } = await reportOf(root);
  const near = (values) => values.map((value) => expect.closeTo(value, 3));
  expect(summary["Label score"]).toContain("which it learned from");

  const inCoverage = shareReader(sections.Coverage);
  const ends = all(sections.Coverage, "rect").map((bar) => numberIn(bar, "x") + numberIn(bar, "width"));
  expect(ends.map(inCoverage)).toEqual(near([0.4, 0.4, 0.4, 1]));

  const shareAt = shareReader(sections.Accuracy);
  const drawn = (selector, attribute) =>
    all(sections.Accuracy, selector).map((mark) => shareAt(numberIn(mark, attribute)));
  const learned = (key) => near(lfs.map(({ learnedAccuracy }) => learnedAccuracy[key]));
  expect(drawn("circle", "cx")).toEqual(learned("value"));
  expect(drawn('[aria-label="rule"] line', "x1")).toEqual(learned("low"));
  expect(drawn('[aria-label="rule"] line', "x2")).toEqual(learned("high"));
  const diamonds = all(sections.Accuracy, '[aria-label="dot"] path');
  expect(diamonds.map((mark) => shareAt(positionOf(mark)[0]))).toEqual(near([1, 0.5, 0.5, 0.5]));
});

test("dev's gold is in the matrix and the test set's is not; probabilities are of the corpus", async () => {
  const files = { "dev.csv": "text,label\nfree beer,HAM\n", "test.csv": "id,text,label\nt,a song,SPAM\n" };
  const config = { ...MAJORITY, corpus: ["rows.csv", "test.csv"], dev: "dev.csv", test: "test.csv" };
  const { sections } = await reportOf(makeFolder(comments(files, config)));
  expect(readMatrix(sections["Labels against gold"])).toEqual({
    "HAM / HAM": "1",
    "HAM / SPAM": "2",
    "SPAM / SPAM": "2",
  });
  expect(texts(sections.Probabilities, '[aria-label="text"] text')).toEqual(["2", "1", "2"]);
});

test("an empty plot says how to fill it", async () => {
  const { document, summary, sections } = await reportOf(makeFolder(comments({ "rows.csv": "text\nhello\n" })));
  expect(all(document, "svg")).toEqual([]);
  expect(summary["Label score"]).toMatch(/^None/);
  expect(summary.Warnings).toContain('lfs/rules.ts:3: "buy" votes on none');
  expect(sections["Labels against gold"].textContent).toContain("gold.jsonl");
});

test("the page loads nothing, quotes no row, holds no path, and is otherwise the same wherever it is made", async () => {
  const pages = [];
  for (const _ of [1, 2]) {
    const outside = makeFolder({ "rows.csv": `${ROWS}secret,buy secret,secret,\nsecret,buy secret too,1,\n` });
    const files = {
      "gold.jsonl": toJsonLines([{ id: "lost secret", label: "HAM" }]),
      "lfs/fickle.ts": `${IMPORT}let asked = 0;
export const fickle = lf((row) => (row.text === "buy secret" && asked++ === 0 ? "HAM" : null));`,
    };
    const root = makeFolder(comments(files, { corpus: path.join(outside, "rows.csv").replaceAll(path.sep, "/") }));
    const { html, document, summary, stderr } = await reportOf(root);
    expect(stderr).toContain("secret");
    for (const warning of ["answered differently", "same id", "match no single row", "looks like numbers"])
      expect(summary.Warnings).toContain(warning);
    for (const hidden of ["secret", "hugs", path.dirname(root) + path.sep, path.basename(outside), "url("])
      expect(html).not.toContain(hidden);
    expect(all(document, "script, link, [src], [href]")).toEqual([]);
    expect(document.querySelector("[http-equiv]").content).toBe("default-src 'none'; style-src 'unsafe-inline'");
    pages.push(html.replaceAll(path.basename(root), "").replace(/\d{4}-\d\d-\d\d/g, ""));
  }
  expect(pages[0]).toBe(pages[1]);
});

test("the page names its project and the day, as text", async () => {
  const name = "R&amp;D mail";
  const files = Object.entries(comments()).map(([file, content]) => [`${name}/${file}`, content]);
  const today = () => new Date().toLocaleDateString("sv");
  const before = today();
  const { html, document } = await reportOf(path.join(makeFolder(Object.fromEntries(files)), name));
  const day = `(${before}|${today()})`;
  expect(texts(document, "h1, h1 + p")).toEqual([name, expect.stringMatching(`^LF Lens report of ${day}$`)]);
  expect(html).toMatch(new RegExp(`<title>R&amp;amp;D mail: LF Lens report of ${day}</title>`));
});

test("the commonest confusions of many classes are listed, also those that the matrix pools", async () => {
  const classes = Array.from({ length: 20 }, (_, index) => `c${index}`);
  const right = classes.slice(0, 15).flatMap((_, label) => Array(5).fill({ label, votes: [label] }));
  const rows = [...right, { label: 17, votes: [-1] }, ...Array(2).fill({ label: 19, votes: [18] })];
  const config = { ...MAJORITY, corpus: "rows.jsonl", classes, voteColumns: ["votes"] };
  const lines = toJsonLines(rows.map((row, id) => ({ id: `r${id}`, ...row })));
  const { sections } = await reportOf(makeFolder({ "lflens.json": config, "rows.jsonl": lines }));
  expect(all(sections["Labels against gold"], "tbody tr").map((line) => texts(line, "th, td"))).toEqual([
    ["c19", "c18", "2"],
    ["c17", "no label", "1"],
  ]);
});

test("names stay text, apart and in order", async () => {
  const long = "a_long_part_that_many_names_share";
  const names = ["10", "2", "2.0", "2021-01-01", "</title><img src=x>&lt;", `${long}1`, `${long}2`];
  names.push(`${long}A${long}`, `${long}B${long}`, "a b", "a  b");
  const classes = ["<script>x</script>", "2020-01-01", "1e3", "007"];
  const rules = names.map(
    (name, at) => `export const n${at} = lf(${JSON.stringify(name)}, () => ${JSON.stringify(classes[at % 4])});\n`,
  );
  const files = { "rows.csv": "text,label\nx,1e3\n", "lfs/rules.ts": IMPORT + rules.join("") };
  const { document, sections } = await reportOf(makeFolder(comments(files, { classes })));
  expect(all(document, "script, img")).toEqual([]);
  expect(texts(sections["All LFs"], "tbody th")).toEqual(names);
  expect(ticks(sections["Labels against gold"], "x")).toEqual([...classes, "no label"]);
  for (const title of ["Coverage", "Accuracy", "Conflicts"])
    expect(ticks(sections[title], "y")).toEqual([
      ...names.slice(0, 5),
      "a_long_part_tha…any_names_share1",
      "a_long_part_tha…any_names_share2",
      "…es_shareAa_long_part_tha…",
      "…es_shareBa_long_part_tha…",
      "a b #10",
      "a b #11",
    ]);
});

test("with many LFs and classes, the plots keep the largest and say what they leave out", async () => {
  // On row n, LFs n and n + 1 vote for the gold class, c(n % 20), and the last LF for the next class.
  const rows = Array.from({ length: 60 }, (_, row) => ({
    id: `${row}`,
    label: row % 20,
    votes: Array.from({ length: 62 }, (_, lf) =>
      lf === 61 ? (row + 1) % 20 : lf === row || lf === row + 1 ? row % 20 : -1,
    ),
  }));
  const classes = Array.from({ length: 20 }, (_, index) => `c${index}`);
  const config = { ...MAJORITY, corpus: "rows.jsonl", classes, voteColumns: ["votes"] };
  const { sections } = await reportOf(makeFolder({ "lflens.json": config, "rows.jsonl": toJsonLines(rows) }));
  const kept = [...Array.from({ length: 49 }, (_, lf) => `votes[${lf + 1}]`), "votes[61]"];
  for (const title of ["Coverage", "Accuracy", "Conflicts"]) expect(ticks(sections[title], "y")).toEqual(kept);
  expect(sections.Coverage.textContent).toContain("has all 62");
  expect(sections.Conflicts.textContent).toContain("leaves out 12 LFs");
  expect(all(sections["All LFs"], "tbody tr")).toHaveLength(62);
  expect(texts(sections.Conflicts, "tbody tr:first-child > *")).toEqual(["votes[1]", "votes[61]", "2", "2 and 0 of 2"]);
  expect(texts(sections.Probabilities, "title")).toEqual(["65% to 70%: 60 rows"]);
  expect(readMatrix(sections["Labels against gold"])).toMatchObject({ "c14 / c14": "3", "5 others / 5 others": "15" });
  expect(sections["Labels against gold"].textContent).toContain("right on 15");
});

test("report refuses while an LF has an error", async () => {
  const root = makeFolder(comments({ "lfs/rules.ts": `${LFS}export const bad = lf(() => true);` }));
  expect(await lflens(root, "report", "--out", "report.html")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("lfs/rules.ts:6"),
  });
  expect(exists(root, "report.html")).toBe(false);
});

test.each([
  ["a link to the corpus", "link.html", /It is an input/],
  ["a file of another kind", "report.pdf", /must end in \.html/],
  ["a path through a file", "link.html/report.html", /Writing failed/],
])("--out may not name %s", async (_, out, message) => {
  const root = makeFolder(comments());
  fs.linkSync(path.join(root, "rows.csv"), path.join(root, "link.html"));
  expect(await lflens(root, "report", "--out", out)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(readText(root, "link.html")).toBe(ROWS);
});
