import path from "node:path";
import { expect, test } from "vitest";
import { mail, oneLinePdf } from "../support/data/document-files.ts";
import { pdf, table } from "../support/data/pdfs.ts";
import { exists, makeFolder, readJsonLines, readText, writeFiles } from "../support/folders.ts";
import { faultsOf } from "./readable.ts";
import { openEditor } from "./session.ts";

test("New Project on folders of documents names the one that can't be read, and its model takes new ones", async () => {
  const root = makeFolder({
    "inbox/invoice/a.pdf": oneLinePdf("Your invoice for May"),
    "inbox/invoice/b.html": "<h1>Invoice</h1><table><tr><td>Total<td>40</table>",
    "inbox/invoice/broken.pdf": "%PDF-1.4",
    "inbox/offer/c.eml": mail({ Subject: "Tea" }, "A special offer"),
    "inbox/offer/d.html": "<p>We offer tea",
  });
  const editor = await openEditor(root);
  await editor.run("LF Lens: New Project");
  await editor.waitForQuestion("which file holds the rows");
  await expect.poll(() => editor.quickInput.innerText()).toMatch(/inbox\s*Documents/);
  await editor.answer("which file holds the rows");
  await editor.answer("what are the classes");
  await editor.answer("meaning of the class names", "No");
  await editor.answer("which language", "Rules");

  await expect.poll(editor.notifications).toContain("broken.pdf: The PDF is damaged");
  await expect.poll(editor.status).toContain("4 rows · coverage 100.0%");
  expect(JSON.parse(readText(root, "lflens.json"))).toMatchObject({ corpus: "inbox", classes: ["invoice", "offer"] });

  await editor.run("LF Lens: Train");
  await expect.poll(() => exists(root, ".lflens/runs/0001/run.json")).toBe(true);
  writeFiles(root, { "new/1.html": "<p>invoice", "new/2.html": "<p>offer" });
  await editor.run("LF Lens: Predict File");
  await editor.chooseFile("Rows to Classify", path.join(root, "new/1.html"));
  await editor.answer("Which documents?", "All 2");
  await editor.chooseFile("Save Predictions", path.join(root, "out.jsonl"));
  await expect.poll(() => exists(root, "out.jsonl")).toBe(true);
  expect(readJsonLines(root, "out.jsonl").map(({ label }) => label)).toEqual(["invoice", "offer"]);
});

test("the next steps lead from an empty window to a model that finds invoices' totals", async () => {
  const invoice = (at) => `<table><tr><td>Tea<td>${at}.50<tr><td>Tax<td>${at}.10<tr><td>Total<td>${2 * at}.60</table>`;
  const invoices = (folder, numbers) => Object.fromEntries(numbers.map((at) => [`${folder}/${at}.html`, invoice(at)]));
  const root = makeFolder({
    ...invoices("in", [1, 2, 3, 4, 5, 6]),
    ...invoices("held", [7, 8]),
    "totals.csv": "document,Total\n7.html,14.60\n8.html,16.60\n",
  });
  const editor = await openEditor(undefined);
  await editor.run("LF Lens: New Project");
  await editor.chooseFile("which file holds the rows", path.join(root, "in/1.html"));
  await editor.answer("Which documents?", "All 6");
  await editor.answer("what is a label", "amounts");
  await editor.answer("which amounts", "TOTAL");
  await editor.answer("which language", "Rules");

  // The sidebar opens by itself.
  await editor.tree("Conflicts").row("Next: Write an LF that votes").waitFor();
  writeFiles(root, {
    "in/lfs/starter.lfr": 'rule a: TOTAL if row_text(a) has "total"\nrule b: OTHER if row_text(a) has "tea" or "tax"',
  });
  await editor.takeStep("Train a model");
  await editor.takeStep("Add a test set");
  await editor.answer("Add a Test Set");
  await editor.chooseFile("one of its documents", path.join(root, "held/7.html"));
  await editor.answer("Which documents?", "All 2");
  await editor.chooseFile("true facts", path.join(root, "totals.csv"));
  await editor.takeStep("Train again");
  await expect.poll(editor.notifications).toContain("F1 of TOTAL 100.0%");
  await editor.takeStep("Label", "Skip This Step");
  await editor.takeStep("Export the model of run 2");
  await editor.answer("Export Model");
  await expect.poll(() => exists(root, "in/model/README.md")).toBe(true);

  // The run's tab comes back hidden behind another, and is not opened a second time.
  const tabs = editor.page.locator(".tabs-container .tab", { hasText: "Run 2" });
  await editor.run("LF Lens: Show Conflict Heat Map");
  await editor.page.locator(".tab.active", { hasText: "Conflict Heat Map" }).waitFor();
  await Promise.all([editor.page.waitForEvent("load"), editor.run("Developer: Reload Window")]);
  await editor.waitForFigures();
  await tabs.waitFor();
  await editor.run("LF Lens: Train");
  await editor.page.locator(".tab.active", { hasText: "Run 3" }).waitFor();
  await expect.poll(() => tabs.count()).toBe(0);
});

test("the row panel marks a candidate in its table or on its page, and draws none of the document's markup", async () => {
  const markup = "<img src=x>";
  const root = makeFolder({
    "lflens.json": {
      corpus: "bills/*",
      classes: ["OTHER", "TOTAL"],
      candidates: { entity: "Amount", entities: { Amount: { pattern: "\\d+\\.\\d\\d" } } },
    },
    "bills/a.html": `<h1>Bill</h1><table><tr><td colspan=2>&lt;img src=x><img src=y><tr><td>Total<td>40.00</table>`,
    "bills/b.pdf": pdf([
      [
        table([50, 200], 100, [
          [markup, "Sum"],
          ["Total", "75.00"],
        ]),
      ],
    ]),
  });
  const editor = await openEditor(root);
  await editor.waitForFigures();
  await editor.run("LF Lens: Label Rows by Hand");
  const row = await editor.panel(".piece");
  const caption = () => row.locator("figcaption").innerText();
  const seen = {};
  while (Object.keys(seen).length < 2) {
    const place = await caption();
    const shown = row.getByRole("region", { name: place }).first();
    expect(await shown.textContent()).toContain(markup);
    expect(await row.locator("img").count()).toBe(0);
    const [label, mention] = await Promise.all(
      [shown.getByText("Total"), shown.getByRole("mark")].map((each) => each.boundingBox()),
    );
    expect(mention.x).toBeGreaterThanOrEqual(label.x + label.width);
    expect(Math.abs(mention.y - label.y)).toBeLessThan(label.height / 2);
    seen[place] = await shown.getByRole("mark").innerText();
    expect(await faultsOf(row)).toEqual([]);
    await editor.pressIn(row, "s");
    await expect.poll(() => row.locator("figcaption").allInnerTexts()).not.toEqual([place]);
  }
  expect(seen).toEqual({ "bills/a.html, under “Bill”": "40.00", "bills/b.pdf, page 1": "75.00" });
});
