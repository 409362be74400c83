import { wordingOf } from '@rehearsal/contracts';
import { callContractOf } from './cast-roles';
import type { SystemTests } from './compose/system-tests';
import type { Trial } from './first-calls';
import type { FirstEvent } from './first-events';
import { literal, testWith } from './test-code';

export interface TestContent {
  /** From the test's folder. */
  readonly descriptor: string;
  /** For `useChoreography`. */
  readonly options: object | undefined;
  readonly trials: readonly Trial[];
  /** For what Compose files describe. */
  readonly system: SystemTests | undefined;
  readonly hasModel: boolean;
  readonly isTypeScript: boolean;
}

/** The type that `run.client()` must be given for a role, unless it is the default. */
function clientTypeOf(role: Trial['role']): string | undefined {
  const contract = callContractOf(role);
  const type = contract && wordingOf(contract).client;
  return type === 'WSClient' ? undefined : type;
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

function testOf(trial: Trial, isTypeScript: boolean): string {
  if ('problem' in trial) return `test.todo(${literal(`${trial.role.name} answers`)});`;
  const { name } = trial.role;
  if ('event' in trial) return eventTestOf(name, trial.event);
  const { operation, input, reply, isStreamed } = trial.call;
  const [role, called] = [literal(name), literal(operation)];
  const type = isTypeScript ? clientTypeOf(trial.role) : undefined;
  const kind = type === undefined ? '' : `<${type}>`;
  const call = `run.client${kind}(${role}).${isStreamed ? 'stream' : 'request'}(${called}, ${literal(input)})`;
  const calling = isStreamed
    ? ['const replies = [];', `for await (const reply of ${call}) replies.push(reply);`]
    : [`${reply === undefined ? '' : 'const reply = '}await ${call};`];
  const steps =
    reply === undefined
      ? [...calling, '']
      : [
          `const answer = ${literal(reply)};`,
          `run.mock(${role}).returnFor(${called}, new MockResponse().replyWith${isStreamed ? 'Stream' : ''}(answer));`,
          '',
          ...calling,
          '',
          `expect(${isStreamed ? 'replies[0]' : 'reply'}).toMatchItem(answer);`,
        ];
  const checks = [
    `expect(run).toHaveMessage({ to: ${role}, operation: ${called} });`,
    'expect(run).toBeValid();',
  ];
  return testWith(`${name} answers ${operation}`, [...steps, ...checks]);
}

function importsOf({ trials, system, isTypeScript }: TestContent): string {
  const called = trials.filter((trial) => 'call' in trial);
  const types = new Set(isTypeScript ? called.flatMap(({ role }) => clientTypeOf(role) ?? []) : []);
  if (isTypeScript && system?.usesClient) types.add('RSClient');
  const hasStub = (trial: Trial): boolean =>
    'call' in trial ? trial.call.reply !== undefined : 'event' in trial && trial.event.isReceived;
  const names = [
    ...(trials.some(hasStub) ? ['MockResponse'] : []),
    ...[...types].map((type) => `type ${type}`),
  ];
  const line = (what: string, from: string): string =>
    isTypeScript ? `import { ${what} } from '${from}';` : `const { ${what} } = require('${from}');`;
  return [
    line('join', 'node:path'),
    ...(names.length > 0 ? [line(names.join(', '), 'choreo-rehearsal')] : []),
    line('useChoreography', 'choreo-rehearsal/jest'),
  ].join('\n');
}

export function testText(content: TestContent): string {
  const { descriptor, options, trials, system, hasModel, isTypeScript } = content;
  const advice = system
    ? "To mock a role in place of its\n// container, pass { mock: ['its name'] } as well."
    : "Every role is still mocked. Once a\n// service of yours plays one, drop that role's stub, and expect the messages that it sends to its partners.";
  const paragraphs = [
    importsOf(content),
    `// Started before these tests, reset before each, and stopped after them. ${advice}\n` +
      `const run = useChoreography(join(__dirname, ${literal(descriptor)})${options ? `, ${literal(options)}` : ''});`,
    ...(system?.paragraphs ?? []),
    ...trials.map((trial) => testOf(trial, isTypeScript)),
    ...(hasModel
      ? [
          "// Play a whole conversation, and end with: expect(run).toConformTo(run.model);\ntest.todo('a conversation follows the model');",
        ]
      : []),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}
