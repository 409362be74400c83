import { nameKey } from '../names';
import type { Net, Step } from '../net/net';
import { forReplies, replyKindOf } from './task-pattern';

const REPLY_NAME = /^(.+)(response|fault|reply)$/;

/** The keys of the operations that names stand for: `getPriceRequest` is `getPrice` too. */
export function operationKeys(names: readonly string[]): string[] {
  return names
    .map(nameKey)
    .flatMap((key) => (/.request$/.test(key) ? [key, key.slice(0, -'request'.length)] : [key]));
}

type ReplyName = readonly [request: string | undefined, kind: Step['expected']['kind']];

/** What a step would be the reply to, by its pattern or by a name such as `pay response`. */
function replyNamesOf({ names, written, pattern }: Step): ReplyName[] {
  const kind = pattern && replyKindOf(pattern);
  const named = (kind || names.length === 0 ? written : names).flatMap((name): ReplyName[] => {
    const [, request, suffix] = REPLY_NAME.exec(nameKey(name)) ?? [];
    return request === undefined ? [] : [[request, kind ?? (suffix as ReplyName[1])]];
  });
  return kind ? [...named, [names[0] && nameKey(names[0]), kind]] : named;
}

/** Finds the tasks that are the reply to another one. A request keeps its reply under whatever name it is mapped to. */
export function linkReplies({ homes }: Net): void {
  const steps = [...homes.keys()].filter(({ half }) => half === undefined);
  for (const step of steps) {
    const { from, to } = step.expected;
    const opposite = steps.filter(({ expected }) => expected.from === to && expected.to === from);
    for (const [key, kind] of replyNamesOf(step)) {
      const requests = opposite.filter(
        ({ names, written }) => key === undefined || operationKeys([...names, ...written]).includes(key),
      );
      const [request] = requests;
      if (request === undefined) continue;
      step.repliesTo = requests;
      step.pattern &&= forReplies(step.pattern);
      const operation = request.names.find((name) => nameKey(name) === key) ?? request.expected.operation;
      step.expected = { ...step.expected, operation, kind };
      break;
    }
  }
}
