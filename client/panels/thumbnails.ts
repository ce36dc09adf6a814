import { ThumbnailsRequest } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import type { Thumbnails, WantsThumbnails } from "../pages/messages.ts";

/** It always answers, since a page asks for no more pictures until then. */
export async function thumbnailsFor(
  server: Server,
  project: string | undefined,
  { thumbnails: wanted }: WantsThumbnails,
): Promise<Thumbnails> {
  const asking = project === undefined ? undefined : server.ask(ThumbnailsRequest, { project, ...wanted });
  const urls = await asking?.catch((error: Error) => server.log.warn(error.message));
  return { thumbnails: urls ?? {} };
}
