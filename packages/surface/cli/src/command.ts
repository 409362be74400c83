import type { Terminal } from './terminal';

export const EXIT = { success: 0, failedCheck: 1, badInput: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export interface Flag {
  /** A `number` is not negative; an `integer` is whole too. */
  readonly type: 'boolean' | 'string' | 'number' | 'integer';
  readonly help: string;
  /** What the help calls its value, such as `URL`. */
  readonly value?: string;
  readonly short?: string;
  /** For a string: it may be given several times. */
  readonly multiple?: true;
  /** How the library's errors speak of it. Such an error gets a line that names the flag. */
  readonly knownAs?: string;
}

export type Flags = Readonly<Record<string, Flag>>;

type ValueOf<Given extends Flag> = Given extends { readonly multiple: true }
  ? readonly string[]
  : { boolean: boolean; string: string; number: number; integer: number }[Given['type']];

export type FlagValues<Given extends Flags> = { readonly [Name in keyof Given]?: ValueOf<Given[Name]> };

/** `<name>` is required, `[name]` optional, and `[name...]` takes the rest. */
type ArgumentValues<Names extends readonly string[]> = Names extends readonly [
  infer First,
  ...infer Rest extends string[],
]
  ? First extends `${string}...${string}`
    ? string[]
    : [First extends `<${string}` ? string : string | undefined, ...ArgumentValues<Rest>]
  : [];

export interface Command<Names extends readonly string[] = readonly string[], Given extends Flags = Flags> {
  readonly name: string;
  /** One line, for the list of commands. */
  readonly summary: string;
  readonly arguments: Names;
  /** Besides `--json` and `--help`, which every command has. */
  readonly flags: Given;
  /** More for its own help. */
  readonly details?: string;
  /** Without the leading `rehearsal`. */
  readonly examples: readonly string[];
  run(args: ArgumentValues<Names>, flags: FlagValues<Given>, terminal: Terminal): Promise<ExitCode>;
}

/** Gives `run` the types of its arguments and flags. */
export function defineCommand<const Names extends readonly string[], const Given extends Flags>(
  command: Command<Names, Given>,
): Command {
  return command;
}
