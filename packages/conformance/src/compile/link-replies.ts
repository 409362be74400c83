import { nameKey } from '../names';
import type { Net, Step } from '../net/net';

const REPLY_NAME = /^(.+)(response|fault|reply)$/;

/** The keys of the operations that a step's names stand for: `getPriceRequest` is `getPrice` too. */
export function operationKeys({ names }: Step): string[] {
  return names
    .map(nameKey)
    .flatMap((key) => (/.request$/.test(key) ? [key, key.slice(0, -'request'.length)] : [key]));
}

/** Finds the tasks that are named as the reply to another one, such as `pay response`. */
export function linkReplies({ homes }: Net): void {
  const steps = [...homes.keys()].filter(({ half }) => half === undefined);
  for (const step of steps) {
    const { from, to } = step.expected;
    for (const name of step.names) {
      const [, operation, kind] = REPLY_NAME.exec(nameKey(name)) ?? [];
      if (operation === undefined) continue;
      const request = steps.find(
        (other) =>
          other.expected.from === to &&
          other.expected.to === from &&
          operationKeys(other).includes(operation),
      );
      if (request === undefined) continue;
      step.repliesTo = operation;
      step.expected = {
        ...step.expected,
        operation:
          request.names.find((written) => nameKey(written) === operation) ?? request.expected.operation,
        kind: kind as 'response' | 'fault' | 'reply',
      };
      break;
    }
  }
}
