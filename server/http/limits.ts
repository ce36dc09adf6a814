export const SERVE_DEFAULTS = { host: "127.0.0.1", port: 8000, megabytes: 10, rows: 10_000 };
export const SERVE_MAXIMA = { port: 65_535, megabytes: 500, rows: 1e6 };
