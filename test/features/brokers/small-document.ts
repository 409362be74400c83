import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Broker, BrokerOptions, Message } from 'choreo-rehearsal';
import { Peer } from '../../support/peer';
import { PATIENTLY, startTestBroker } from '../../support/test-broker';

const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-documents-'));
let files = 0;
afterAll(() => rmSync(folder, { recursive: true }));

export const [TEXT, WHOLE] = [{ type: 'string' }, { type: 'integer' }];
export const ATTRIBUTES = { specversion: '1.0', id: 'e-1', source: '/shop', type: 'com.shop.paid' };

export function scratchFile(extension: string): string {
  return path.join(folder, `${++files}.${extension}`);
}

export function objectOf(properties: object, required = Object.keys(properties)): object {
  return { type: 'object', properties, required };
}

export function envelopeOf(type: string, data: object): { payload: object } {
  return { payload: objectOf({ specversion: TEXT, id: TEXT, source: TEXT, type: { const: type }, data }) };
}

export function avroOf(fields: Record<string, string>): object {
  const schema = {
    type: 'record',
    name: 'Row',
    fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
  };
  return {
    contentType: 'avro/binary',
    payload: { schemaFormat: 'application/vnd.apache.avro;version=1.9.0', schema },
  };
}

export function inBase64(data: string | Buffer, datacontenttype?: string): object {
  return { ...ATTRIBUTES, datacontenttype, data_base64: Buffer.from(data).toString('base64') };
}

/** A document whose one operation, `takeOrder`, receives these messages. */
export function documentOf(
  messages: object,
  channel: object = {},
  more: { channels?: object; reply?: object } = {},
): string {
  const file = scratchFile('json');
  const document = {
    asyncapi: '3.0.0',
    info: { title: 'Shop', version: '1' },
    channels: { orders: { address: 'orders', messages, ...channel }, ...more.channels },
    operations: {
      takeOrder: { action: 'receive', channel: { $ref: '#/channels/orders' }, reply: more.reply },
    },
  };
  writeFileSync(file, JSON.stringify(document));
  return file;
}

export function brokerFor(messages: object, channel?: object, options: BrokerOptions = {}): Promise<Broker> {
  return startTestBroker({ contract: documentOf(messages, channel), ...options });
}

/** As a service, whose events nothing checks beforehand. */
export async function sendTo(broker: Broker, payload: unknown, topic = 'orders'): Promise<Message> {
  await using shop = await Peer.connect(await broker.urlFor('shop'), 'shop');
  await shop.publish(
    topic,
    Buffer.isBuffer(payload) || typeof payload === 'string' ? payload : JSON.stringify(payload),
  );
  await broker.trace.settled(PATIENTLY);
  return broker.trace.messages.at(-1)!;
}
