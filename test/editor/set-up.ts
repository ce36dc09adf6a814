import { packageVsix } from "../../scripts/vsix.ts";
import { findHost } from "./hosts.ts";

export default async function setUp({ provide }) {
  await packageVsix();
  provide("host", await findHost());
}
