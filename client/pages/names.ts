import { withBreaks } from "../../engine/core/wording.ts";

export function breakable(name: string): (Node | string)[] {
  return withBreaks(name, () => document.createElement("wbr"));
}
