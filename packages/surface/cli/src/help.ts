import type { Command, Flag, Flags } from './command';

export const COMMON_FLAGS = {
  json: { type: 'boolean', help: 'Print the result as JSON' },
  help: { type: 'boolean', short: 'h', help: 'Show this help' },
} as const satisfies Flags;

function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

function flagRow([name, { short, value, help, multiple }]: [string, Flag]): [string, string] {
  return [
    `${short ? `-${short},` : '   '} --${name}${value ? ` ${value}` : ''}`,
    `${help}${multiple ? ' (repeatable)' : ''}`,
  ];
}

function signatureOf(command: Command): string {
  return [command.name, ...command.arguments].join(' ');
}

export function usageOf(command: Command): string {
  return `rehearsal ${signatureOf(command)} [options]`;
}

export function commandHelp(command: Command): string {
  return [
    `Usage: ${usageOf(command)}`,
    `${command.summary}.${command.details ? `\n${command.details}` : ''}`,
    `Options:\n${table(Object.entries({ ...command.flags, ...COMMON_FLAGS }).map(flagRow))}`,
    `Example${command.examples.length > 1 ? 's' : ''}:\n${command.examples.map((example) => `  rehearsal ${example}`).join('\n')}`,
  ].join('\n\n');
}

export function generalHelp(commands: readonly Command[]): string {
  return [
    'Usage: rehearsal <command> [options]',
    `Commands:\n${table(commands.map((command) => [signatureOf(command), command.summary]))}`,
    'A contract is the path or URL of a WSDL, OpenAPI, AsyncAPI or protobuf document.\n' +
      'The exit code is 0 for success, 1 for a failed check, and 2 for bad usage or input.',
    "rehearsal <command> --help shows a command's options and examples; rehearsal --version the version.",
  ].join('\n\n');
}
