import { UsageError } from '@rehearsal/support';

/** Ends the name of an event whose spans tell only of its exchange. It is in the name so that every stored form keeps it. */
export const NO_ROUTING_KEY = ' (no routing key)';

/** @param check Names what is refused, such as `toBeValid`. */
export function needsBodies(check: string): UsageError {
  return new UsageError(
    `${check} needs what the messages carried, but these were made from OpenTelemetry spans, which have no bodies. ` +
      'Check their roles, operations, statuses and order, or record the messages with an interceptor.',
  );
}

let judge: string | undefined;

/** Runs a user's test of a message. A body that it reads would otherwise look absent, when it is only unknown. */
export function judgingBy<Result>(check: string, test: () => Result): Result {
  const outer = judge;
  judge = check;
  try {
    return test();
  } finally {
    judge = outer;
  }
}

export function refuseIfJudging(): void {
  if (judge !== undefined) throw needsBodies(judge);
}
