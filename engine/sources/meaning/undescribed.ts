import type { DescribedClass } from "../../core/described-class.ts";
import { groupBy } from "../../core/grouping.ts";
import { quotedList } from "../../core/wording.ts";
import type { Task } from "../../tasks/task.ts";
import { textsOf } from "./reading.ts";

const REMEDY = 'a description or examples in "classes", or label a few rows.';

/** Warnings about classes without gold, of which the config says nothing, or the same as of another. */
export function describeUndescribed(classes: DescribedClass[], gold: Int32Array, task: Task): string[] {
  const withGold = new Set([...new Set(gold)].flatMap((label) => (label >= 0 ? task.classesOf(label) : [])));
  const texts = groupBy(textsOf(classes), ({ label }) => label);
  const alike = groupBy(
    classes.flatMap(({ name }, label) => (withGold.has(label) ? [] : { name, label })),
    ({ label }) => (texts.get(label) ?? []).map(({ text }) => text).join("\n"),
  );
  return [...alike].flatMap(([text, group]) => {
    const names = quotedList(
      group.map(({ name }) => name),
      3,
    );
    if (text)
      return group.length > 1
        ? `"meaning" can't tell ${names} apart, since they read the same. Give each ${REMEDY}`
        : [];
    const [such, them] = group.length > 1 ? ["such names", "them"] : ["such a name", "it"];
    const silence =
      !task.lists && classes.length - group.length < 2 ? " It doesn't vote at all until it knows two classes." : "";
    return `"meaning" can't vote for ${names}, since it learns nothing from ${such}.${silence} Give ${them} ${REMEDY}`;
  });
}
