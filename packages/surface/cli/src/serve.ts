import type { Trace } from '@rehearsal/core';
import { EXIT, type ExitCode, type FlagValues } from './command';
import type { RECORDING_FLAGS } from './flags/server-flags';
import { followTrace } from './follow-trace';
import type { Terminal } from './terminal';

interface RunningServer {
  readonly url: string;
  readonly trace: Trace;
  stop(): Promise<void>;
}

/** Announces a server that has started, follows its messages, and stops it on a signal. */
export async function serve(
  server: RunningServer,
  { activity, contractUrl }: { readonly activity: string; readonly contractUrl: string | undefined },
  flags: FlagValues<typeof RECORDING_FLAGS>,
  terminal: Terminal,
): Promise<ExitCode> {
  let finish: (() => Promise<void>) | undefined;
  try {
    const stopped = terminal.untilStopped();
    finish = followTrace(server.trace, flags, terminal);
    terminal.line({ url: server.url, contractUrl }, () => server.url);
    terminal.note(
      `${activity}${contractUrl === undefined ? '' : ` Its contract is at ${contractUrl}`}\nPress Ctrl-C to stop.`,
    );
    await stopped;
  } finally {
    await server.stop();
    await finish?.();
  }
  return EXIT.success;
}
