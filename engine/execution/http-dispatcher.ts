// The one way in which requests leave this machine: through the user's proxy, trusting the system's certificates.
import fs from "node:fs";
import tls from "node:tls";
import { systemCertsSync } from "system-ca";
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { tryOnDisk } from "../storage/files.ts";
import { httpSettings } from "./http-settings.ts";

interface DispatcherOptions extends Pick<Agent.Options, "headersTimeout" | "bodyTimeout"> {
  /** Bypasses every proxy, as for a server on this machine. */
  isDirect?: boolean;
}

/** The editor's settings win over `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. Destroy the dispatcher when done. */
export function httpDispatcher({ isDirect, ...timeouts }: DispatcherOptions = {}): Dispatcher {
  const { proxy, noProxy, proxyStrictSSL, systemCertificates } = httpSettings();
  const connect = {
    ca: systemCertificates === false ? undefined : [...new Set([...nodesCertificates(), ...systemsCertificates()])],
    ...(proxyStrictSSL === false && { rejectUnauthorized: false }),
  };
  if (isDirect) return new Agent({ ...timeouts, connect });
  return new EnvHttpProxyAgent({
    ...timeouts,
    connect,
    proxyTls: connect,
    httpProxy: proxy || undefined,
    httpsProxy: proxy || undefined,
    noProxy: noProxy?.join() || undefined,
  });
}

/** A list of our own replaces these, so it must hold them too. */
function nodesCertificates(): string[] {
  const file = process.env.NODE_EXTRA_CA_CERTS;
  const extra = file && tryOnDisk(() => fs.readFileSync(file, "utf8"));
  return [...tls.rootCertificates, ...(extra ? [extra] : [])];
}

/** Node reads every system's store from 22.15 on, as in VS Code. Before that, system-ca reads the files of Linux. */
function systemsCertificates(): string[] {
  const { getCACertificates } = tls as { getCACertificates?(kind: "system"): string[] };
  return getCACertificates?.("system") ?? tryOnDisk(systemCertsSync) ?? [];
}
