// Puts Hadoop's errors into words, and keeps secrets out of them.

const LONGEST_REASON = 400;
/** Matches the names of settings and variables that hold secrets. */
const SECRET = /secret|passw|token|keytab|(?:access|account|private|encryption|api)[._]?key|\bsas\b/i;
/** Hiding a shorter value, such as `true`, would garble the text and protect nothing. */
const SHORTEST_SECRET = 6;

const CAUSES: [RegExp, (hadoop: string) => string][] = [
  [
    /(?:ClassNotFound|NoClassDefFound).*(?:S3AFileSystem|software.amazon|com.amazonaws)/,
    (hadoop) =>
      `Spark lacks the jars for S3. Add --spark-conf spark.jars.packages=org.apache.hadoop:hadoop-aws:${hadoop}`,
  ],
  [
    /UnsupportedFileSystem/,
    () => 'Spark knows no such kind of address. For S3, write s3a://. For another store, add its jars to "spark.jars"',
  ],
  [/UnknownStore|NoSuchBucket/, () => "there is no such bucket"],
  [
    /NoAuthWithAWS|NoAwsCredentials/,
    () =>
      "Spark has no credentials for S3. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give the machines a role that may use the bucket",
  ],
  [
    /AccessDenied|AccessControlException/,
    () => "access is denied. Check Spark's credentials, and that they have the right to it",
  ],
];

/** Hadoop couldn't reach a file. The message is a clause, to follow "The file can't be read:" or the like. */
export class StorageError extends Error {
  /** Callers tell a file system's errors from bugs by a code. */
  readonly code = "EIO";

  /** `account` has Hadoop's version, and then a line for the error and for each of its causes. */
  constructor(account: string) {
    const [hadoop, ...errors] = account.split("\n");
    const advice = CAUSES.find(([cause]) => cause.test(account))?.[1];
    super(advice?.(hadoop) ?? shortened(errors[0].replace(/^[\w.]+\./, "")));
  }
}

export function shortened(reason: string): string {
  return reason.slice(0, LONGEST_REASON).replace(/[. ]+$/, "");
}

/** Hides the secrets among Spark's settings and the environment's variables. */
export class Secrets {
  private values: string[] = [];

  constructor(settings: Record<string, string>) {
    this.add([...Object.entries(settings), ...Object.entries(process.env)]);
  }

  /** Adds those in the text of spark-defaults.conf. */
  addDefaults(text: string): void {
    this.add([...text.matchAll(/^\s*([^\s#=:]+)[ \t=:]+(.*\S)/gm)].map(([, key, value]) => [key, value]));
  }

  readonly redact = (text: string): string =>
    this.values.reduce((hidden, secret) => hidden.replaceAll(secret, "[hidden]"), text);

  private add(settings: [string, string | undefined][]): void {
    const found = settings.flatMap(([key, value = ""]) => [
      SECRET.test(key) ? value : "",
      // A setting such as Java's options or a repository's address may have one inside it.
      ...[...value.matchAll(/([^\s=]+)=(\S+)/g)].map(([, name, inner]) => (SECRET.test(name) ? inner : "")),
      /\/\/[^\s/:@]*:([^\s/@]+)@/.exec(value)?.[1] ?? "",
    ]);
    this.values = [...this.values, ...found]
      .filter(({ length }) => length >= SHORTEST_SECRET)
      .sort((a, b) => b.length - a.length);
  }
}
