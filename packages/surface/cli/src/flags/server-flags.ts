import type { ServerTls } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import type { ListenOptions } from '@rehearsal/transport';
import type { Flags, FlagValues } from '../command';
import { readFlagFile, readKeyPair } from './flag-values';

/** For every command that shows messages as they pass. */
export const RECORDING_FLAGS = {
  out: { type: 'string', short: 'o', value: 'FILE', help: 'Record to this trace file, as messages pass' },
  redact: { type: 'string', multiple: true, value: 'FIELD', help: 'Hide a field too, such as card.number' },
  quiet: { type: 'boolean', short: 'q', help: 'Do not print the messages' },
} as const satisfies Flags;

/** For every command that runs one server. */
export const SERVER_FLAGS = {
  port: { type: 'integer', short: 'p', value: 'N', help: 'The port to listen on (default: a free one)' },
  host: { type: 'string', value: 'ADDRESS', help: 'The address to bind (default: 127.0.0.1)' },
  'advertised-host': { type: 'string', value: 'NAME', help: 'The host to put in its URLs' },
  ...RECORDING_FLAGS,
  'server-cert': { type: 'string', value: 'FILE', help: 'Serve HTTPS with this certificate' },
  'server-key': { type: 'string', value: 'FILE', help: 'The key of --server-cert' },
  'client-ca': {
    type: 'string',
    value: 'FILE',
    help: 'Demand a client certificate that this authority signed',
  },
} as const satisfies Flags;

export function serverOptionsOf(
  flags: FlagValues<typeof SERVER_FLAGS>,
): ListenOptions & { tls: ServerTls | undefined } {
  const pair = readKeyPair('--server-', flags['server-cert'], flags['server-key']);
  const ca = readFlagFile('--client-ca', flags['client-ca']);
  if (ca && !pair.cert) throw new UsageError('--client-ca needs --server-cert and --server-key.');
  return {
    port: flags.port,
    host: flags.host,
    advertisedHost: flags['advertised-host'],
    tls: pair.cert && { ...pair, ca },
  };
}
