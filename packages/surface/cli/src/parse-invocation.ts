import { parseArgs } from 'node:util';
import { nearName, plural, UsageError } from '@rehearsal/support';
import type { Command, Flag, Flags } from './command';
import { COMMON_FLAGS, usageOf } from './help';

export interface Invocation {
  readonly args: string[];
  readonly flags: Record<string, unknown>;
}

interface GivenFlag {
  readonly name: string;
  readonly rawName: string;
  readonly value: string | undefined;
  readonly inlineValue: boolean | undefined;
}

function valueOf(flag: Flag, { rawName, value, inlineValue }: GivenFlag): unknown {
  if (flag.type === 'boolean') {
    if (value === undefined) return true;
    throw new UsageError(`${rawName} takes no value.`);
  }
  if (value === undefined || value === '' || (!inlineValue && /^--?[a-z]/i.test(value))) {
    throw new UsageError(`${rawName} needs a value: ${rawName} ${flag.value ?? 'VALUE'}.`);
  }
  if (flag.type === 'string') return value;
  if ((flag.type === 'integer' ? /^\d+$/ : /^\d*\.?\d+$/).test(value)) return Number(value);
  throw new UsageError(
    `${rawName} takes a ${flag.type === 'integer' ? 'whole ' : ''}number from 0 up, not "${value}".`,
  );
}

function unknownFlag(command: Command, known: Flags, { name, rawName }: GivenFlag): UsageError {
  const near = nearName(name, Object.keys(known));
  const remedy = near === undefined ? `See rehearsal ${command.name} --help.` : `Did you mean --${near}?`;
  return new UsageError(`${command.name} has no option ${rawName}. ${remedy}`);
}

function checkArguments(command: Command, args: readonly string[]): void {
  const names = command.arguments;
  const missing = names.slice(args.length).filter((name) => name.startsWith('<'));
  const hasTooMany = args.length > names.length && !names.at(-1)?.includes('...');
  if (missing.length === 0 && !hasTooMany) return;
  const problem = hasTooMany
    ? `takes at most ${plural(names.length, 'argument')}, but was given ${args.length}. Quote what has spaces`
    : `needs ${missing.join(' and ')}`;
  throw new UsageError(`${command.name} ${problem}.\nUsage: ${usageOf(command)}`);
}

/** The arguments and flags that follow a command's name. Throws `UsageError`, unless help is asked for. */
export function parseInvocation(command: Command, words: readonly string[]): Invocation {
  const known: Flags = { ...command.flags, ...COMMON_FLAGS };
  const options = Object.fromEntries(
    Object.entries(known).map(([name, { type, short }]) => [
      name,
      { type: type === 'boolean' ? type : ('string' as const), ...(short && { short }) },
    ]),
  );
  // Not strict, since its own errors suggest no near name.
  const { tokens, positionals } = parseArgs({ args: [...words], options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === 'option');
  if (given.some(({ name }) => name === 'help')) return { args: [], flags: { help: true } };

  const flags: Record<string, unknown> = {};
  for (const token of given) {
    const flag = Object.hasOwn(known, token.name) ? known[token.name] : undefined;
    if (flag === undefined) throw unknownFlag(command, known, token);
    const value = valueOf(flag, token);
    flags[token.name] = flag.multiple ? [...((flags[token.name] ?? []) as unknown[]), value] : value;
  }
  checkArguments(command, positionals);
  return { args: positionals, flags };
}
