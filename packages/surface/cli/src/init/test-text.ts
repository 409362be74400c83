import type { Trial } from './first-calls';
import type { FirstEvent } from './first-events';
import { literal, testWith } from './test-code';
import { importsOf, runOf, type TestHead } from './test-head';

export interface TestContent extends TestHead {
  readonly trials: readonly Trial[];
  /** The tests of what Compose files describe. */
  readonly system: readonly string[] | undefined;
  readonly hasModel: boolean;
}

function eventTestOf(name: string, { operation, isReceived, payload }: FirstEvent): string {
  const [role, event] = [literal(name), literal(operation)];
  const publish = `publish(${event}${payload === undefined ? '' : `, ${literal(payload)}`});`;
  return testWith(`${name} ${isReceived ? 'receives' : 'sends'} ${operation}`, [
    ...(isReceived
      ? [
          `run.eventMock(${role}).returnFor(${event}, new MockResponse());`,
          '',
          `await run.broker().${publish}`,
        ]
      : [`await run.eventMock(${role}).${publish}`]),
    'await run.settled();',
    '',
    `expect(run).toHaveMessage({ ${isReceived ? 'to' : 'from'}: ${role}, operation: ${event} });`,
    'expect(run).toBeValid();',
  ]);
}

function testOf(trial: Trial): string {
  if ('problem' in trial) return `test.todo(${literal(`${trial.role.name} answers`)});`;
  const { name } = trial.role;
  if ('event' in trial) return eventTestOf(name, trial.event);
  const { operation, input, reply, replying, isStreamed } = trial.call;
  const [role, called] = [literal(name), literal(operation)];
  const call = `run.client(${role}).${isStreamed ? 'stream' : 'request'}(${called}, ${literal(input)})`;
  const calling = isStreamed
    ? ['const replies = [];', `for await (const reply of ${call}) replies.push(reply);`]
    : [`${reply === undefined ? '' : 'const reply = '}await ${call};`];
  const steps =
    reply === undefined
      ? [...calling, '']
      : [
          `run.mock(${role}).returnFor(${called}, new MockResponse().${replying}(${literal(reply)}));`,
          '',
          ...calling,
          '',
          `expect(${isStreamed ? 'replies[0]' : 'reply'}).toMatchItem(${literal(reply)});`,
        ];
  const checks = [
    `expect(run).toHaveMessage({ to: ${role}, operation: ${called} });`,
    'expect(run).toBeValid();',
  ];
  return testWith(`${name} answers ${operation}`, [...steps, ...checks]);
}

function hasStub(trial: Trial): boolean {
  return 'call' in trial ? trial.call.reply !== undefined : 'event' in trial && trial.event.isReceived;
}

export function testText(content: TestContent): string {
  const { trials, system, hasModel } = content;
  const advice = system
    ? "To mock a role in place of its\n// container, pass { mock: ['its name'] } as well."
    : "Every role is still mocked. Once a\n// service of yours plays one, drop that role's stub, and expect the messages that it sends to its partners.";
  const paragraphs = [
    importsOf(content, trials.some(hasStub)),
    `// Started before these tests, reset before each, and stopped after them. ${advice}\n${runOf(content)}`,
    ...(system ?? []),
    ...trials.map(testOf),
    ...(hasModel
      ? [
          "// Play a whole conversation, and end with: expect(run).toConformTo(run.model);\ntest.todo('a conversation follows the model');",
        ]
      : []),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}
