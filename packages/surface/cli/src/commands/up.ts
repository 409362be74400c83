import { Choreography } from '@rehearsal/choreography';
import { asBadInput } from '../as-bad-input';
import { defineCommand, EXIT } from '../command';
import { RECORDING_FLAGS } from '../flags/server-flags';
import { followTrace } from '../follow-trace';

function formatAddresses(
  addresses: readonly { role: string; service: string | undefined; url: string }[],
): string {
  const names = addresses.map(({ role, service = role }) =>
    service === role ? role : `${role} (${service})`,
  );
  const width = Math.max(...names.map(({ length }) => length));
  return addresses.map(({ url }, index) => `${names[index]?.padEnd(width)}  ${url}`).join('\n');
}

export const up = defineCommand({
  name: 'up',
  summary: 'Enact a choreography, and show its messages as they pass',
  arguments: ['<descriptor>'],
  details:
    "It prints the first role's URL, and then each message. All addresses, and what the services print, go to standard error.\n" +
    'Mocked roles answer with samples. If a service dies, the rest are stopped and the exit code is 1.',
  flags: {
    mock: { type: 'string', multiple: true, value: 'ROLE', help: 'Mock this role in place of its services' },
    ...RECORDING_FLAGS,
  },
  examples: ['up future-market.yaml --mock shipper --out market.trace.jsonl'],

  async run([descriptor], flags, terminal) {
    const choreography = await Choreography.load(descriptor);
    const mock = Object.fromEntries(
      [...choreography.vacantRoles, ...(flags.mock ?? [])].map((role) => [
        role,
        { fallback: 'sample' } as const,
      ]),
    );
    const onOutput = (service: string, line: string): void => terminal.note(`${service} | ${line}`);
    const stopped = terminal.untilStopped();
    const signal = terminal.stopSignal();
    const starting = choreography.enact({ mock, signal, onOutput: flags.quiet ? undefined : onOutput });
    const run = await asBadInput(starting).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (run === undefined) return EXIT.success;
    let finish: ReturnType<typeof followTrace> | undefined;
    try {
      const addresses = run.addresses();
      const url = addresses[0]?.url;
      finish = followTrace(run.trace, flags, terminal);
      terminal.line({ url, addresses }, () => url ?? '');
      terminal.note(`${formatAddresses(addresses)}\nPress Ctrl-C to stop.`);
      const failure = await Promise.race([
        stopped,
        new Promise<Error>((resolve) => run.trace.feed.onInterruption(resolve)),
      ]);
      if (failure) terminal.note(`rehearsal: ${failure.message}`);
      return failure ? EXIT.failedCheck : EXIT.success;
    } finally {
      await run.stop();
      // A run that died before its first message is no reason to lose an earlier recording.
      await finish?.(run.trace.feed.interruption === undefined || run.trace.length > 0);
    }
  },
});
