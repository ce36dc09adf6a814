/** VS Code's settings under `http`. The command line has none, and goes by the environment. */
interface HttpSettings {
  proxy?: string;
  noProxy?: string[];
  proxyStrictSSL?: boolean;
  systemCertificates?: boolean;
}

/** They belong to the user and not to a project, so one process has one set. */
let current: HttpSettings = {};

export function setHttpSettings(settings: HttpSettings): void {
  current = settings;
}

export function httpSettings(): HttpSettings {
  return current;
}
