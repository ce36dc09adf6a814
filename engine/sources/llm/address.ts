// Where an LLM's server is. Whoever wrote lflens.json chose that, so it is trusted with nothing by itself.

/** `URL` has already turned other spellings, such as `127.1`, into these. No other name counts, whatever it resolves to. */
const LOOPBACK = /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

export function isLoopback(origin: string): boolean {
  return LOOPBACK.test(new URL(origin).hostname);
}

/** Says what is wrong with a server's address, without quoting it, as it may hold a password. */
export function faultOfAddress(address: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol))
    return 'Expected an address that starts with http:// or https://, such as "http://127.0.0.1:8080/v1"';
  if (url.username || url.password)
    return "An address may have no user name or password. Put the key in the variable LFLENS_LLM_KEY";
  return undefined;
}

/** The origin that a user names by `api.example.com` or by a whole address. A bare host never stands for plain http. */
export function originNamed(host: string): string | undefined {
  const address = host.includes("://") ? host : `https://${host}`;
  return faultOfAddress(address) ? undefined : new URL(address).origin;
}

/** The shortest text that `originNamed` takes for this origin. Letters outside ASCII stay in their `xn--` form. */
export function nameOfOrigin(origin: string): string {
  return origin.replace(/^https:\/\//, "");
}

export function chatEndpoint(address: string): URL {
  const url = new URL(address);
  url.pathname = `${url.pathname.replace(/(?:\/chat\/completions)?\/*$/, "")}/chat/completions`;
  return url;
}
