import { Findings, type Contract, type Direction } from '@rehearsal/contract';
import type { Channel } from '../channels/channel';
import type { ChannelAddress } from '../channels/channel-address';
import type { EventOperation } from '../event-operation';
import { compareMessage } from './compare-message';
import { neighboursOf } from './counterparts';

// What the application receives may get wider, as a request may. What it sends may get narrower, as a response may.

/** Each message that may be written needs one that is read: its namesake, or else any that takes all of it. */
function compareMessages(
  findings: Findings,
  flow: Direction,
  path: string,
  expected: Channel,
  actual: Channel,
): void {
  const [written, read] =
    flow === 'request' ? [expected.messages, actual.messages] : [actual.messages, expected.messages];
  const hasSeveral = written.length > 1 || read.length > 1;
  for (const message of written) {
    const place = hasSeveral && message.name !== undefined ? `${path}(${message.name})` : path;
    const trials = read.map((other) => {
      const trial = new Findings(findings.operation, findings.sides);
      if (flow === 'request') compareMessage(trial, flow, place, message, other);
      else compareMessage(trial, flow, place, other, message);
      return { other, differences: trial.differences };
    });
    const isRenamed = ({ other }: (typeof trials)[number]): boolean =>
      !written.some(({ name }) => name === other.name);
    const trial =
      trials.find(({ other }) => other.name === message.name) ??
      trials.find((one) => one.differences.length === 0 && isRenamed(one)) ??
      (hasSeveral ? undefined : trials[0]);
    if (trial) findings.differences.push(...trial.differences);
    else if (flow === 'request') findings.add(place, 'receives this message', 'does not');
    else findings.addExtra(place, 'sends this message');
  }
}

function compareAddresses(
  findings: Findings,
  flow: Direction,
  path: string,
  expected: ChannelAddress,
  actual: ChannelAddress,
): void {
  const given = actual.keys.map(({ template }) => template).join(', ') || 'none';
  if (expected.keys.length === 0 && actual.keys.length > 0)
    findings.add(path, 'has the address left open', `has ${given}`);
  for (const before of expected.keys) {
    const after = actual.keys.find(({ anonymous }) => anonymous === before.anonymous);
    // A parameter may get a new name, but one that has another's is in that one's place.
    const hasMoved = before.names.some(
      (name, index) => after?.names.includes(name) && after.names[index] !== name,
    );
    if (after === undefined || hasMoved)
      findings.add(path, `has the address ${before.template}`, `has ${given}`);
    else
      before.names.forEach((name, index) =>
        findings.compare(
          flow,
          `${path}.path.${name}`,
          expected.shapeOf(name),
          actual.shapeOf(after.names[index] ?? name),
          'text',
        ),
      );
  }
}

function compareChannels(
  findings: Findings,
  flow: Direction,
  path: string,
  expected: Channel,
  actual: Channel,
): void {
  compareAddresses(findings, flow, path, expected.place, actual.place);
  const facts = ({ amqp, mqtt, ws }: Channel): Record<string, string | number | boolean | undefined> => ({
    'the exchange': amqp?.exchange === undefined ? undefined : `"${amqp.exchange}"`,
    'the exchange type': amqp?.exchangeType,
    retain: mqtt?.retain,
    'the method': ws?.method,
  });
  const given = facts(actual);
  for (const [subject, fact] of Object.entries(facts(expected)))
    if (fact !== undefined)
      findings.requireSame(
        path,
        subject,
        String(fact),
        String(given[subject] ?? (subject === 'retain' ? false : 'none')),
      );
  if (expected.vhost && actual.vhost)
    findings.requireSame(path, 'the virtual host', expected.vhost, actual.vhost);
  const [oldQos, newQos] = [expected.mqtt?.qos ?? 0, actual.mqtt?.qos ?? 0];
  if (newQos < oldQos) findings.add(path, `has QoS ${oldQos}`, `has only ${newQos}`);
  compareMessages(findings, flow, path, expected, actual);
}

export function compareEvents(
  findings: Findings,
  { events: expected }: EventOperation,
  { events: actual }: EventOperation,
): void {
  if (expected.action !== actual.action)
    return findings.add('', `${expected.action}s it`, `${actual.action}s it`);
  const [there, back] =
    expected.action === 'send' ? (['response', 'request'] as const) : (['request', 'response'] as const);
  compareChannels(findings, there, 'request', expected.request, actual.request);
  if (expected.response && actual.response) {
    compareChannels(findings, back, 'response', expected.response, actual.response);
    findings.requireSame(
      'response',
      'the reply address at',
      expected.replyLocation?.text ?? 'none',
      actual.replyLocation?.text ?? 'none',
    );
  } else if (expected.response)
    findings.add('response', expected.action === 'send' ? 'takes a reply' : 'replies', 'does not');
  else if (actual.response && expected.action === 'send') findings.addExtra('response', 'expects a reply');
}

/** Whoever listens on a channel gets what a new operation sends there too. */
export function compareAdded(findings: Findings, added: EventOperation, expected: Contract): void {
  const { action, request } = added.events;
  const known = neighboursOf(added, expected)
    .map(({ events }) => events.request)
    .filter(({ amqp }) => amqp?.exchange === request.amqp?.exchange)
    .flatMap(({ messages }) => messages);
  if (action !== 'send' || known.length === 0) return;
  for (const message of request.messages) {
    const isKnown = known.some((old) => {
      const trial = new Findings(findings.operation, findings.sides);
      compareMessage(trial, 'response', '', old, message);
      return trial.differences.length === 0;
    });
    const path = message.name === undefined ? 'request' : `request(${message.name})`;
    if (!isKnown) findings.addExtra(path, `sends this message on ${request.place.keys[0]?.template}`);
  }
}
