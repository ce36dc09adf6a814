// The user's place in a page: how far each part is scrolled, and which control has the keyboard's focus.

export interface Place {
  scrolled: [left: number, top: number][];
  /** A redraw replaces every element, so the control is known by its look, and by its turn among those that look alike. */
  focus?: { look: string; turn: number; isInPager: boolean };
}

const all = (selector: string): HTMLElement[] => Array.from(document.querySelectorAll(selector));
const scrollers = (): HTMLElement[] => [document.documentElement, ...all(".scrolls")];
const lookOf = (control: Element): string =>
  `${control.tagName} ${(control.ariaLabel ?? control.textContent ?? "").slice(0, 100)}`;
const controlsLike = (look: string): HTMLElement[] =>
  all(":is(button, a, input, summary, [tabindex]):not(:disabled)").filter((control) => lookOf(control) === look);

export function readPlace(): Place {
  const scrolled = scrollers().map((each): [number, number] => [each.scrollLeft, each.scrollTop]);
  // Any other button that was clicked gives up the focus, or it would take Enter from the page's own keys.
  const [focused] = all(":focus-visible, .pager :focus");
  if (!focused) return { scrolled };
  const look = lookOf(focused);
  const isInPager = focused.closest(".pager") !== null;
  return { scrolled, focus: { look, turn: controlsLike(look).indexOf(focused), isInPager } };
}

/** Where other content starts: at the top and, after a turn of the page, ready for the next turn. */
export function startAfter({ focus }: Place): Place {
  return { scrolled: [], focus: focus?.isInPager ? focus : undefined };
}

export function goToPlace({ scrolled, focus }: Place): void {
  for (const [index, scroller] of scrollers().entries()) scroller.scrollTo(...(scrolled[index] ?? [0, 0]));
  // A page must not take the focus from the editor in which the user types.
  if (!focus || !document.hasFocus()) return;
  const [otherWay] = focus.isInPager ? all(".pager button:enabled") : [];
  (controlsLike(focus.look)[focus.turn] ?? otherWay)?.focus({ preventScroll: true });
}
