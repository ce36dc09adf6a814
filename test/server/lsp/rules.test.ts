import { expect, onTestFinished, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { makeFolder } from "../../support/folders.ts";
import { LspClient, startExploring } from "../../support/lsp-client.ts";

const FILE = "lfs/a.lfr";
const dependencies = [{ kind: "similar", from: "worker", to: "begging" }];
const FILES = {
  "lflens.json": JSON.stringify({
    corpus: "rows.csv",
    classes: ["not spam", "SPAM"],
    voteColumns: ["worker"],
    dependencies,
  }),
  "rows.csv": `text,home town,worker,label\n${[1, 2, 3, 4, 5, 6, 7, 8].map((n) => `please ${n},[x](y),1,1\nsong ${n},Bonn,0,0\n`).join("")}`,
  "names.txt": "Ann\nBob\n",
  [FILE]: 'rule begging: SPAM if text has "please"\n',
  "lfs/b.lfr": 'rule other: not spam if text has "1"\nother fixes begging # begging\n',
};

/** The ‸ in a text is the cursor. */
async function start(files = FILES) {
  const client = await startExploring(files, { trusted: false });
  await client.open(FILE, FILES[FILE]);
  const ask = async (method, marked, more) => {
    const text = marked.replace("‸", "");
    await client.type(FILE, text);
    const position = TextDocument.create("", "", 0, text).positionAt(marked.indexOf("‸"));
    return client.request(`textDocument/${method}`, { textDocument: { uri: client.uri(FILE) }, position, ...more });
  };
  return { client, ask };
}

const applied = (text, edits) => TextDocument.applyEdits(TextDocument.create("", "", 0, text.replace("‸", "")), edits);

test("completion offers what may stand at the cursor", async () => {
  const { ask } = await start();
  const columns = ["id", "text", "home town", "worker"];
  const rule = 'list pleas = "x"\nrule a: SPAM if';
  for (const [text, labels] of [
    ["rule a: ‸", ["not spam", "SPAM", "not"]],
    ["rule a: S‸P if", ["not spam", "SPAM", "not"]],
    ["rule a: not spam ‸", ["if"]],
    [`${rule} te‸`, [...columns, "words", "length", "not", "llm says yes to"]],
    [`${rule}\n  ‸`, [...columns, "words", "length", "not", "llm says yes to"]],
    [`${rule} words(‸) > 1`, [...columns, "words", "length"]],
    [`${rule} text ‸`, ["contains", "has", "starts with", "ends with", "matches", "is", "not", "in"]],
    [`${rule} text is like ‸`, ["pleas", "any of", "file"]],
    [`${rule} text is like "x" ‸`, ["at least", "and", "or"]],
    [`${rule} llm says ‸`, ["yes to", "no to"]],
    [`${rule} text has ‸`, ["pleas", "any of", "all of", "file"]],
    [`${rule} text has any of p‸\nlist later = "y"`, ["pleas", "later", "file"]],
    [`${rule} text hsa "x" or text in ‸`, ["pleas"]],
    [`${rule} text has "x" ‸`, ["and", "or"]],
    [`${rule} text has "x"\n‸`, ["a", "other", "worker", "rule", "list", "slice", "and", "or"]],
    [`${rule} text has "x"\na ‸`, ["fixes", "reinforces", "resembles", "excludes"]],
    [`${rule} text has "x"\na fixes ‸`, ["a", "other", "worker"]],
    [`${rule} text has "x‸"`, []],
    [`${rule} text matches /x‸`, []],
    [`${rule} # ‸`, []],
  ])
    expect(
      (await ask("completion", text)).map(({ label }) => label),
      text,
    ).toEqual(labels);

  const typed = "rule a: SPAM if `ho‸` is empty";
  const { textEdit } = (await ask("completion", typed)).find(({ label }) => label === "home town");
  expect(applied(typed, [textEdit])).toBe("rule a: SPAM if `home town` is empty");
});

test("snippets come only where a statement may start, and only those that fit the project", async () => {
  const client = new LspClient(makeFolder(FILES));
  onTestFinished(() => client.close());
  await client.initialize({
    capabilities: { textDocument: { completion: { completionItem: { snippetSupport: true } } } },
  });
  await client.open(FILE, "");
  await expect.poll(() => client.status[0]?.totals).toBeDefined();
  const snippetsAt = async (text) => {
    await client.type(FILE, text.replace("‸", ""));
    const position = TextDocument.create("", "", 0, text).positionAt(text.indexOf("‸"));
    const items = await client.request("textDocument/completion", {
      textDocument: { uri: client.uri(FILE) },
      position,
    });
    return items.filter(({ insertTextFormat }) => insertTextFormat === 2).map(({ label }) => label);
  };
  const rule = 'rule a: SPAM if text has "x"';
  for (const text of ["‸", `${rule}\nru‸`, `‸\n${rule}`]) expect(await snippetsAt(text), text).toContain("rule-like");
  expect((await snippetsAt("‸")).filter((label) => /^(span|pair)-/.test(label))).toEqual([]);
  for (const text of ["rule a: ‸", "rule a: SPAM if l‸", `${rule} and\n  ‸`, `${rule} ‸`, `‸${rule}`, "# r‸", '"r‸'])
    expect(await snippetsAt(text), text).toEqual([]);
});

test("hovers show lists, files, columns and keywords as plain text", async () => {
  const { ask } = await start();
  for (const [text, value] of [
    ['list l = "<b>", "*x*"\nrule a: SPAM if text has ‸l and', 'The list has 2 items: "<b>", "*x*".'],
    ['\n\nlist ‸l = file "names.txt"', '2 items: "Ann", "Bob"'],
    ['\n\nlist l = file "../na‸mes.txt"', "inside the project"],
    ["rule a: SPAM if `Home ‸Town` is", '"[x](y)"\n"Bonn"'],
    ["rule a: SPAM if text H‸AS", "whole words"],
    ["rule a: SPAM if wo‸rds(text) > 1", "runs between white space"],
  ])
    expect((await ask("hover", text)).contents).toEqual({ kind: "plaintext", value: expect.stringContaining(value) });
  expect(await ask("hover", "rule a: SPAM if la‸bel = 1")).toBeNull();
});

test("go to definition finds lists, files and LFs", async () => {
  const { client, ask } = await start();
  for (const [text, file, line, character] of [
    ['rule a: SPAM if text has ‸L\nlist l = "x"', FILE, 1, 5],
    ['list l = file "na‸mes.txt"', "names.txt", 0, 0],
    ["a fixes oth‸er", "lfs/b.lfr", 0, 5],
  ])
    expect(await ask("definition", text)).toMatchObject({
      uri: client.uri(file),
      range: { start: { line, character } },
    });
  expect(await ask("definition", "a fixes no‸body")).toBeNull();
});

test("rename changes a rule in every file and in lflens.json, and a list in its own", async () => {
  const { client, ask } = await start();
  const text = 'list begging = "begging"\nrule beg‸ging: SPAM if text hsa "x" or text has Begging\nbegging fixs other';
  expect(await ask("prepareRename", text)).toMatchObject({ placeholder: "begging" });
  const { changes } = await ask("rename", text, { newName: "asks nicely" });
  const after = (name, before = FILES[name]) => applied(before, changes[client.uri(name)]);
  expect(after(FILE, text)).toBe(
    'list begging = "begging"\nrule `asks nicely`: SPAM if text hsa "x" or text has Begging\n`asks nicely` fixs other',
  );
  expect(after("lfs/b.lfr")).toContain("other fixes `asks nicely` # begging");
  expect(JSON.parse(after("lflens.json")).dependencies[0].to).toBe("asks nicely");

  const ofList = await ask("rename", text.replace("‸", "").replace("list ", "list ‸"), { newName: "pleas" });
  expect(Object.values(ofList.changes).map((edits) => applied(text, edits))).toEqual([
    'list pleas = "begging"\nrule begging: SPAM if text hsa "x" or text has pleas\nbegging fixs other',
  ]);

  for (const newName of ["other", "worker"]) await expect(ask("rename", text, { newName })).rejects.toThrow("already");
  await expect(ask("rename", 'list ‸a = "x"\nlist b = "y"', { newName: "B" })).rejects.toThrow("already");
  await expect(ask("rename", text, { newName: " " })).rejects.toThrow("Type a name");
  await expect(ask("prepareRename", "other fixes wor‸ker")).rejects.toThrow("not a rule");
  await expect(ask("prepareRename", "rule a: SPAM if te‸xt is empty")).rejects.toThrow("Only lists, rules and slices");
});

test("outline and formatting work around a broken rule", async () => {
  const { ask } = await start();
  const text =
    '\nLIST l=(\n"a" ,"b",#why\n   )\n\n\n rule a:SPAM IF Words ( text )<5\nrule longer : not  spam if text has l\nOR text is empty\nrule broken :  SPAM  if (';
  expect((await ask("documentSymbol", text)).map(({ name, detail, range }) => [name, detail, range.end.line])).toEqual([
    ["l", "2 items", 3],
    ["a", "SPAM", 6],
    ["longer", "not spam", 8],
    ["broken", "SPAM", 9],
  ]);
  expect(applied(text, await ask("formatting", text, { options: {} })).split("\n")).toEqual([
    "list l = (",
    '  "a", "b",  #why',
    ")",
    "",
    "rule a:      SPAM     if words(text) < 5",
    "rule longer: not spam if text has l",
    "  or text is empty",
    "rule broken :  SPAM  if (",
    "",
  ]);
});

test("the words for pairs are completed, explained, formatted and left alone by rename", async () => {
  const { ask } = await start({
    "lflens.json": JSON.stringify({ corpus: "rows.jsonl", classes: ["not spam", "SPAM"] }),
    "rows.jsonl": JSON.stringify({ text: "x please y", span1: [0, 1], span2: [9, 10], distance: 7 }),
    [FILE]: FILES[FILE],
  });
  const rule = "rule r: SPAM if";
  const labels = async (text) => (await ask("completion", `${rule} ${text}`)).map(({ label }) => label);
  expect(await labels("‸")).toEqual(
    expect.arrayContaining(["between", "a.id", "distance", "distance()", "same sentence", "any mentions"]),
  );
  expect(await labels("a ‸")).toEqual(expect.arrayContaining(["before", "after", "has"]));
  expect(await labels("b after ‸")).toEqual(["a"]);
  expect(await labels('pair in file "f" ‸')).toEqual(["by", "and", "or"]);
  expect(await labels('pair in file "f" by ‸')).toEqual(["id", "name"]);

  for (const [text, value] of [
    ["bet‸ween is empty", "text between"],
    ["le‸ft(b) is empty", "words before"],
    ["‸b is empty", "second entity"],
    ["a‸ny mentions (a before b)", "some two mentions"],
    ["same sen‸tence", "mentions both"],
    ["dis‸tance > 1", "7\nFor the word of this name that is about the pair, add brackets: distance()."],
  ])
    expect((await ask("hover", `${rule} ${text}`)).contents.value).toContain(value);

  const untidy = `${rule} ANY  Mentions( LEFT ( b ,2 ) has "x" and A Before B ) or Distance ( )>1\n`;
  expect(applied(untidy, await ask("formatting", untidy, { options: {} }))).toBe(
    `${rule} any mentions (left(b, 2) has "x" and a before b) or distance() > 1\n`,
  );

  const text = `list ‸between = "x"\n${rule} any mentions (between has between)`;
  const { changes } = await ask("rename", text, { newName: "cues" });
  expect(applied(text, Object.values(changes)[0])).toBe(`list cues = "x"\n${rule} any mentions (between has cues)`);
});

test("other languages get no answers", async () => {
  const { client } = await start();
  await client.open("notes.ts", FILES[FILE]);
  const params = { textDocument: { uri: client.uri("notes.ts") }, position: { line: 0, character: 6 }, newName: "x" };
  for (const method of ["completion", "hover", "definition", "prepareRename", "rename", "documentSymbol", "formatting"])
    expect(await client.request(`textDocument/${method}`, params)).toBeNull();
});

test("quick fixes respell, delete, and vote for the other class", async () => {
  const { client } = await start();
  const head = `${FILES[FILE]}list pleas = "song"\n`;
  for (const [code, rule, fixed] of [
    ["lf-error", "rule a: not spma if text has pleas", "rule a: not SPAM if text has pleas"],
    ["lf-error", "rule a: SPAM if hometown is empty", "rule a: SPAM if `home town` is empty"],
    ["lf-error", "rule a: SPAM if text has plaes", "rule a: SPAM if text has pleas"],
    ["lf-error", "rule a: SPAM if text contians pleas", "rule a: SPAM if text contains pleas"],
    ["never-votes", '# above\nrule a: SPAM\n  if text has "none" # beside\n# below', "# above\n# below"],
    ["never-votes", 'rule a: SPAM if text has "nothing"\n\na fixes other', undefined],
    ["duplicate", 'rule a: SPAM if text contains "plea"\n', ""],
    ["worse-than-chance", "rule a: spam if text has pleas", 'rule a: "not spam" if text has pleas'],
  ]) {
    await client.type(FILE, head);
    await expect.poll(() => client.diagnosed(FILE, code)).toEqual([]);
    await client.type(FILE, head + rule);
    await expect.poll(() => client.diagnosed(FILE, code)).toHaveLength(1);
    const diagnostics = client.diagnosed(FILE, code);
    const params = { textDocument: { uri: client.uri(FILE) }, range: diagnostics[0].range, context: { diagnostics } };
    const fixes = (await client.request("textDocument/codeAction", params)).filter((fix) => fix.diagnostics.length > 0);
    expect(fixes.map(({ edit }) => applied(head + rule, edit.changes[client.uri(FILE)]))).toEqual(
      fixed === undefined ? [] : [head + fixed],
    );
  }
});
