import type { OperationWire, PreparedResponse } from '@rehearsal/contract';
import { Item, storedAs, type Message } from '@rehearsal/core';
import { headerOf, textResponse } from '@rehearsal/http';
import { holdsRedacted, standInText, withStandIns, type Shape } from '@rehearsal/shapes';
import { expandedName } from '@rehearsal/xml';
import type { FaultValue } from '../messages/fault-value';
import type { SoapResponseCodec } from '../messages/soap-codecs';

/** The recorded XML, unless a secret was taken out of it. Then it is written anew, by the schema if there is one. */
function restored(item: Item, shape: Shape | undefined, name = item.name): Item {
  const xml = item.element && item.toXml();
  if (!holdsRedacted([xml, item.value])) return item;
  if (shape === undefined && xml !== undefined) return Item.fromXml(standInText(xml));
  return Item.fromValue(withStandIns(shape, item.value, item.name), name);
}

/** A recorded reply, in the SOAP version of whichever request it is to answer. */
export function replay(wire: OperationWire, codec: SoapResponseCodec, reply: Message): PreparedResponse {
  const { body, status, kind } = reply;
  const isRedacted = storedAs(reply)?.isBodyRedacted === true;
  const text = (recorded: string, name?: string): string =>
    isRedacted ? standInText(recorded, name) : recorded;
  if (body === undefined && status !== undefined && (status >= 300 || reply.raw.length > 0)) {
    const type = headerOf(reply.headers, 'content-type')?.split(';')[0];
    return () => textResponse(status, text(reply.content.text ?? reply.raw.toString()), type);
  }
  const soapHeaders = reply.headerItems
    .filter(({ namespace }) => !namespace.endsWith('/addressing'))
    .map((block) =>
      isRedacted
        ? restored(block, codec.messageOrFault.headerShape(expandedName(block)), expandedName(block))
        : block,
    );
  const options = { validate: false, soapHeaders };
  if (kind !== 'fault') {
    const item = body && isRedacted ? restored(body, codec.shape()) : body;
    return wire.prepareResponse(item === body || item?.element ? item : item?.value, options);
  }
  const { name, code, reason, detail } = (body?.value ?? {}) as Partial<FaultValue>;
  const fault = {
    name,
    code: code && text(code),
    reason: reason && text(reason, 'reason'),
    detail: isRedacted
      ? withStandIns(name === undefined ? undefined : codec.faults.find(name)?.body.shape, detail, name)
      : detail,
  };
  return wire.prepareFault(fault, options);
}
