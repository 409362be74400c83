export type Environment = Readonly<Record<string, string | undefined>>;

/** A command, with all the environment that it would have had without us. */
export interface Program {
  readonly env: Environment;
  readonly command: readonly string[];
  readonly cwd?: string | undefined;
}

/** The JVM reads these before its command line, and `_JAVA_OPTIONS` after it. The last value holds. */
const JAVA_EARLY = ['JAVA_TOOL_OPTIONS', 'JDK_JAVA_OPTIONS'];

/** Java's options may stand in any variable that a start script reads, or in the command. */
export function javaProperty({ env, command }: Program, property: string): string | undefined {
  const { _JAVA_OPTIONS: last, ...others } = env;
  const scripts = Object.keys(others).filter((name) => !JAVA_EARLY.includes(name));
  const start = `-D${property}=`;
  const words = command.map((word) => (word.startsWith(start) ? `"${word}"` : word));
  const options = [...[...JAVA_EARLY, ...scripts].map((name) => env[name]), ...words, last].join(' ');
  const at = options.lastIndexOf(start);
  if (at < 0) return undefined;
  const quote = /["']/.exec(options[at - 1] ?? '')?.[0];
  const rest = options.slice(at + start.length);
  if (quote) return rest.split(quote)[0];
  const [, ...forms] = /^(?:"([^"]*)"|'([^']*)'|([^\s"']*))/.exec(rest) ?? [];
  return forms.join('');
}
