import { readFileSync } from 'node:fs';
import path from 'node:path';
import { inspect } from 'node:util';
import { Redactor, ValidationError } from '@rehearsal/core';
import { FileError, LimitError, RehearsalError, suggest, UsageError } from '@rehearsal/support';
import { EXIT, type Command, type ExitCode } from './command';
import { COMMANDS } from './commands';
import { commandHelp, generalHelp } from './help';
import { parseInvocation } from './parse-invocation';
import { Terminal } from './terminal';

const BAD_INPUT = [UsageError, FileError, ValidationError, LimitError];

function version(): string {
  const manifest = readFileSync(path.join(__dirname, '..', 'package.json'), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}

function commandNamed(name: string): Command {
  const command = COMMANDS.find((known) => known.name === name);
  if (command) return command;
  const names = name.startsWith('-') ? ['--help', '--version'] : COMMANDS.map((known) => known.name);
  const problem = name.startsWith('-')
    ? `Expected a command before ${name}.`
    : `There is no command "${name}".`;
  throw new UsageError(`${problem} ${suggest(name, names)}`);
}

function report(error: unknown, command: Command | undefined, terminal: Terminal): ExitCode {
  if (!(error instanceof RehearsalError)) {
    terminal.note(`rehearsal: unexpected error: ${new Redactor().text(inspect(error))}`);
    return EXIT.badInput;
  }
  terminal.note(`rehearsal: ${error.message}`);
  const remedies = Object.entries(command?.flags ?? {})
    .filter(([, { knownAs }]) => knownAs !== undefined && error.message.includes(knownAs))
    .map(([name, { value }]) => `--${name}${value ? ` ${value}` : ''}`);
  if (remedies.length > 0) terminal.note(`On the command line, that is ${remedies.join(' or ')}.`);
  return BAD_INPUT.some((kind) => error instanceof kind) ? EXIT.badInput : EXIT.failedCheck;
}

/** Runs `rehearsal` with these words. It never throws. */
export async function runCli([name, ...words]: readonly string[]): Promise<ExitCode> {
  const terminal = new Terminal(words.includes('--json'));
  let command: Command | undefined;
  try {
    if (name === undefined) {
      terminal.note(generalHelp(COMMANDS));
      return EXIT.badInput;
    }
    if (name === '--version' || name === '-v') {
      terminal.result({ version: version() }, version);
    } else if (['help', '--help', '-h'].includes(name)) {
      terminal.print(words[0] === undefined ? generalHelp(COMMANDS) : commandHelp(commandNamed(words[0])));
    } else {
      command = commandNamed(name);
      const { args, flags } = parseInvocation(command, words);
      if (typeof flags.out === 'string') terminal.makeWayFor(flags.out);
      if (!flags.help) return await command.run(args as never, flags as never, terminal);
      terminal.print(commandHelp(command));
    }
    return EXIT.success;
  } catch (error) {
    return report(error, command, terminal);
  }
}
