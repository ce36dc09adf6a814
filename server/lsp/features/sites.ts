import { CONFIG_FILE, type Shown, type ShownLf } from "../../../engine/index.ts";
import type { Documents, Place } from "../workspace/documents.ts";

/** A place in a file, and the LFs that are made there. */
interface Site extends Place {
  lfs: ShownLf[];
}

/** Vote columns have no code, so they are shown at their key in lflens.json. */
export function sitesOf({ root, allLfs, locate }: Shown, documents: Documents): Site[] {
  const sites = new Map<string, Site>();
  const ofColumns = locate("voteColumns");
  for (const lf of allLfs) {
    const location = lf.location ?? ofColumns;
    const key = JSON.stringify(location);
    if (!sites.has(key)) sites.set(key, { ...documents.placeOf(root, location), lfs: [] });
    sites.get(key)?.lfs.push(lf);
  }
  return [...sites.values()];
}

/** What goes before an LF's figures where its line doesn't name it, as with a source that lflens.json doesn't mention. */
export function nameAt({ location, lines, lfs }: Site, { name }: ShownLf): string {
  const line = location.file === CONFIG_FILE ? lines?.[(location.line ?? 1) - 1] : undefined;
  return lfs.length > 1 || line?.includes(JSON.stringify(name)) === false ? `${name}: ` : "";
}
