// A key presses the button that shows it. Other keys go to the row's editor.
import { button, type Child, element } from "../page.ts";

export const DIGITS = [..."1234567890"];
/** How the name of a key starts when it is pressed with Ctrl or, on a Mac, with Command. */
export const CONTROL = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl+";
const UNDO = `${CONTROL}Z`;
const NAMES: Record<string, string> = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", " ": "Space" };

export type ActionKeys = Record<"skip" | "clear" | "undo" | "none", string>;

/** Where the letters are for finding a class, the actions have other keys. */
export const ACTION_KEYS: Record<"letters" | "noLetters", ActionKeys> = {
  letters: { skip: "S", clear: "X", undo: "U", none: "N" },
  noLetters: { skip: "→", clear: "Delete", undo: UNDO, none: "Shift+Enter" },
};

export interface KeyTaker {
  /** Whether it takes this key even if a button shows it, as while a name is being typed. */
  wantsKey(key: string | undefined): boolean;
  takeKey(event: KeyboardEvent, key: string | undefined): void;
}

export function keyButton(key: string | undefined, label: Child[], act: () => void, isEnabled = true): HTMLElement {
  const made = button("", act, key && element("kbd", "", key), ...label);
  if (key) made.dataset.key = key;
  return Object.assign(made, { disabled: !isEnabled, ariaKeyShortcuts: key ?? null });
}

export function listenForKeys(takerOf: () => KeyTaker | undefined): void {
  // VS Code's own chords, such as Ctrl+K S, end in a plain key, which must not label or skip a row.
  let isInChord = false;
  window.addEventListener("keydown", (event) => {
    if (["Control", "Meta", "Alt", "Shift"].includes(event.key)) return;
    const endsChord = isInChord;
    isInChord = (event.ctrlKey || event.metaKey) && event.code === "KeyK";
    const [key, taker] = [keyOf(event), takerOf()];
    // A button or a fold that has the focus keeps the keys that press it.
    const isOnControl = event.target instanceof Element && event.target.matches("button, summary");
    if (endsChord || (isOnControl && (key === "Enter" || key === "Space"))) return;
    const pressed = taker?.wantsKey(key) ? undefined : (buttonOf(key) ?? (key === UNDO ? buttonOf("U") : undefined));
    if (!pressed) return taker?.takeKey(event, key);
    event.preventDefault();
    // A key that is held down must not label rows unread.
    if (!event.repeat) pressed.click();
  });
}

function buttonOf(key: string | undefined): HTMLElement | undefined {
  return key ? Array.from(document.querySelectorAll("button")).find(({ dataset }) => dataset.key === key) : undefined;
}

/** The key as a button names it. */
function keyOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string | undefined {
  if (altKey) return undefined;
  // Some layouts have no digits without Shift, and others make a slash of Shift and 7.
  const digit = key === "/" ? undefined : /^Digit(\d)$/.exec(code)?.[1];
  const name = digit ?? NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  if (ctrlKey || metaKey) return shiftKey ? undefined : CONTROL + name;
  return shiftKey && key.length > 1 && !digit ? `Shift+${name}` : name;
}
