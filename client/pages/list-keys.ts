/** Lets the arrow keys move from row to row of a list or a grid, past the links that Tab would stop at. */
export function listenForArrowKeys(): void {
  window.addEventListener("keydown", (event) => {
    const all = Array.from(document.querySelectorAll<HTMLElement>("li .content"));
    if (all.length === 0 || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const at = all.findIndex((row) => row.parentElement?.contains(document.activeElement));
    const topOf = (row: HTMLElement): number | undefined => row.parentElement?.offsetTop;
    const columns = all.filter((row) => topOf(row) === topOf(all[0])).length;
    const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
    if (!Object.hasOwn(steps, event.key)) return;
    event.preventDefault();
    const top = document.querySelector("header")?.getBoundingClientRect().bottom ?? 0;
    const firstInSight = all.find((row) => row.getBoundingClientRect().bottom > top);
    (at < 0 ? firstInSight : all[at + steps[event.key]])?.focus();
  });
}
