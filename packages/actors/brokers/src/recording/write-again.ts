import type { EventMatch } from '@rehearsal/contract';
import { withData } from '@rehearsal/exchange';
import { withCloudEventData } from '@rehearsal/http';
import { toPayload, writeJson } from '@rehearsal/json-schema';
import { UsageError } from '@rehearsal/support';
import { bindingOf } from '../contracts/channel-names';
import { isInEnvelope } from './event-body';
import type { OpenedEvent } from './open-event';

/** For a payload that its contract has decoded. */
export function encodeAgain(
  match: EventMatch,
  opened: OpenedEvent,
  change: (value: unknown) => unknown,
): Buffer {
  const { operation, direction, value, message } = match;
  const { cloudEvent, wire, decoded } = opened;
  const { request, response = request } = bindingOf(operation);
  const channel = direction === 'request' ? request : response;
  const encode = (original: Buffer | undefined): Buffer =>
    channel.write(change(value), { message, validate: false, original }).payload;
  if (!cloudEvent || !isInEnvelope(opened, value)) return encode(wire.payload);
  const { bytes, data } = cloudEvent;
  if (bytes === undefined && typeof data !== 'string') return writeAgain(opened, () => change(value));
  const whole = withCloudEventData(
    cloudEvent,
    wire.value,
    bytes ? encode(bytes) : encode(undefined).toString(),
  );
  return (decoded.encode ?? toPayload)(writeJson(whole, decoded.text));
}

export function writeAgain(
  { decoded, cloudEvent, wire }: OpenedEvent,
  change: (value: unknown) => unknown,
): Buffer {
  const { text, problem, unread, encode = toPayload } = decoded;
  if (unread && (text === undefined || decoded.body === undefined)) throw new UsageError(problem);
  if (problem !== undefined) {
    const changed = change(text ?? wire.value);
    return typeof changed === 'string' ? encode(changed) : toPayload(changed);
  }
  const whole = cloudEvent ? withData(cloudEvent, wire.value, change(cloudEvent.data)) : change(wire.value);
  return decoded.registered?.write?.(whole) ?? encode(writeJson(whole, text));
}
