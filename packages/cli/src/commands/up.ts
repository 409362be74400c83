import { asBadInput } from '../as-bad-input';
import { defineCommand, EXIT } from '../command';
import { RECORDING_FLAGS } from '../flags/server-flags';
import { followTrace } from '../follow-trace';

export const up = defineCommand({
  name: 'up',
  summary: 'Enact a choreography, and show its messages as they pass',
  arguments: ['<descriptor>'],
  details:
    'It prints the address of each role, and then each message. What the services print goes to standard error.\n' +
    'Mocked roles answer with samples. If a service dies, the rest are stopped and the exit code is 1.',
  flags: {
    mock: { type: 'string', multiple: true, value: 'ROLE', help: 'Mock this role in place of its services' },
    ...RECORDING_FLAGS,
  },
  examples: ['up future-market.yaml --mock shipper --out market.trace.jsonl'],

  async run([descriptor], flags, terminal) {
    const { Choreography } = await import('@rehearsal/choreography');
    const choreography = await Choreography.load(descriptor);
    const { cast } = choreography.definition;
    const vacant = cast.roles.filter((role) => cast.playersOf(role).length === 0).map(({ name }) => name);
    const mock = Object.fromEntries(
      [...vacant, ...(flags.mock ?? [])].map((role) => [role, { fallback: 'sample' } as const]),
    );
    const onOutput = (service: string, line: string): void => terminal.note(`${service} | ${line}`);
    const stopped = terminal.untilStopped();
    const run = await asBadInput(choreography.enact({ mock, onOutput: flags.quiet ? undefined : onOutput }));
    let finish: (() => void) | undefined;
    try {
      for (const { role, service, url } of run.stage.addresses()) {
        const name = service === undefined || service === role ? role : `${role}: ${service}`;
        terminal.line({ url, role, service }, () => `${url}  ${name}`);
      }
      finish = followTrace(run.trace, flags, terminal);
      terminal.note('Press Ctrl-C to stop.');
      const failure = await Promise.race([
        stopped,
        new Promise<Error>((resolve) => run.trace.onInterruption(resolve)),
      ]);
      if (failure) terminal.note(`rehearsal: ${failure.message}`);
      return failure ? EXIT.failedCheck : EXIT.success;
    } finally {
      await run.stop();
      finish?.();
    }
  },
});
