import type { Shown, ShownLf } from "../../../engine/index.ts";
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
