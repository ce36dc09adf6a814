// Checks that a page can be read: by axe-core's rules, which cover contrast and screen readers' labels, and by its layout.
import axe from "axe-core";

/** What is wrong with the page in a frame, as sentences. */
export async function faultsOf(frame): Promise<string[]> {
  // A page's security policy forbids a script element, but not this.
  await frame.evaluate(axe.source);
  return [...(await frame.evaluate(brokenRules)), ...(await frame.evaluate(layoutFaults))];
}

async function brokenRules(): Promise<string[]> {
  // Contrast is slow to check, and the later lines of a long list or table look like the first.
  const exclude = [
    "li:nth-child(n + 13)",
    "tr:nth-child(n + 21)",
    ".matrix th:nth-child(n + 9)",
    "svg g > :nth-child(n + 9)",
  ];
  // By default, axe-core doesn't judge the contrast of one character, such as a key's digit.
  const checks = { "color-contrast": { options: { ignoreLength: true } } };
  const { violations } = await globalThis.axe.run({ exclude }, { checks, iframes: false, resultTypes: ["violations"] });
  return violations.map(({ id, nodes: [node] }) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`);
}

function layoutFaults(): string[] {
  const { scrollWidth, clientWidth } = document.documentElement;
  const faults = scrollWidth > clientWidth ? [`The page is ${scrollWidth - clientWidth} pixels too wide.`] : [];
  const texts = document.createTreeWalker(document.querySelector("main") as Element, NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (texts.nextNode())
    for (const { 0: word, index } of (texts.currentNode as Text).data.matchAll(/\p{L}{2,}/gu)) {
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      if (range.getClientRects().length > 1) faults.push(`The word "${word}" is broken over two lines.`);
    }
  return [...new Set(faults)];
}
