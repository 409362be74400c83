import { toStoredMessage, TraceFileWriter, type Message, type Trace } from '@rehearsal/core';
import { clock, messageOf } from '@rehearsal/support';
import type { FlagValues } from './command';
import { checkTraceOut, isRegularFile } from './flags/out-file';
import type { RECORDING_FLAGS } from './flags/server-flags';
import type { Terminal } from './terminal';

/** A message is printed this long after it is seen, by when its outcome is usually known. */
const PRINT_DELAY = 50;

/**
 * Prints a live trace's messages and writes them to `--out`, until the returned function is called. That function
 * rejects if the file could not be written to its end.
 */
export function followTrace(
  trace: Trace,
  flags: FlagValues<typeof RECORDING_FLAGS>,
  terminal: Terminal,
): (isWhole?: boolean) => Promise<void> {
  trace.redact(...(flags.redact ?? []));
  if (flags.out !== undefined) checkTraceOut(flags.out);
  const writer = flags.out === undefined ? undefined : new TraceFileWriter(flags.out);
  const seen = new WeakSet<Message>();
  const unprinted: Message[] = [];
  let failure: unknown;

  const print = (): void => {
    for (const message of unprinted.splice(0))
      terminal.line(terminal.json && toStoredMessage(message), () => String(message));
  };
  const record = (message?: Message): void => {
    if (writer === undefined || failure !== undefined) return;
    try {
      if (message) writer.write(message);
      else trace.feed.refuseIfOverflowed();
    } catch (error) {
      failure = error;
      terminal.note(`rehearsal: ${messageOf(error)}\nMessages still pass, but are no longer recorded.`);
    }
  };
  const follow = (message?: Message): void => {
    record(message);
    if (message === undefined || flags.quiet || seen.has(message)) return;
    seen.add(message);
    if (unprinted.push(message) === 1) clock.after(PRINT_DELAY, print);
  };

  trace.messages.forEach(follow);
  const unsubscribe = trace.feed.subscribe(follow);
  return async (isWhole = true) => {
    unsubscribe();
    print();
    writer?.close(isWhole && failure === undefined);
    if (failure !== undefined) throw failure as Error;
    if (writer?.keepsEarlier) return terminal.note(`No message passed, so ${flags.out} is left as it was.`);
    // A later message can show that a value in a line already written is a secret.
    if (isWhole && flags.out !== undefined && isRegularFile(flags.out)) await trace.save(flags.out);
  };
}
