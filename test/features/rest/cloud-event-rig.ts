import { MockResponse, type Contract } from 'choreo-rehearsal';
import { contractOf, json } from './rest-rig';

export const [PLACED, PAID] = ['com.shop.order.placed', 'com.shop.order.paid'];
export const ORDER = { order: 7, total: 12 };
export const ENVELOPE_TYPE = 'application/cloudevents+json';
export const stub = (status: number): MockResponse => new MockResponse().withStatus(status);

let count = 0;
export const attributesOf = (type: string) => ({
  id: `e-${++count}`,
  time: '2026-01-02T03:04:05.000Z',
  type,
  source: '/shop',
  specversion: '1.0',
});

export function structured(
  type: string,
  data: unknown,
  mediaType = `${ENVELOPE_TYPE}; charset=utf-8`,
): RequestInit {
  const body = JSON.stringify({ ...attributesOf(type), data });
  return { method: 'POST', headers: { 'content-type': mediaType }, body };
}

export function binary(type: string, data: unknown): RequestInit {
  const marks = Object.entries(attributesOf(type)).map(([name, value]) => [`ce-${name}`, value] as const);
  const headers = { ...Object.fromEntries(marks), 'content-type': 'application/json; charset=utf-8' };
  return { method: 'POST', headers, body: JSON.stringify(data) };
}

export const MODES = [
  ['structured', structured],
  ['binary', binary],
] as const;

export async function send(url: string, init: RequestInit): Promise<number> {
  const response = await fetch(url, init);
  await response.arrayBuffer();
  return response.status;
}

const objectOf = (properties: object) => ({ type: 'object', required: Object.keys(properties), properties });
const TEXT = { type: 'string' };
const envelopeOf = (type: string, data: object) =>
  objectOf({ specversion: { const: '1.0' }, id: TEXT, source: TEXT, type: { const: type }, data });
const ORDER_SCHEMA = objectOf({ order: { type: 'integer' }, total: { type: 'integer', maximum: 12 } });

/** Takes two types in envelopes at `/events`, and one in binary mode at `/refunds`. */
export function inboxContract(): Promise<Contract> {
  const schema = { oneOf: [envelopeOf(PLACED, ORDER_SCHEMA), envelopeOf(PAID, objectOf({ receipt: TEXT }))] };
  const responses = { 200: {}, 202: {}, 409: {} };
  const typeHeader = { name: 'ce-type', in: 'header', required: true, schema: { enum: ['refunded'] } };
  return contractOf({
    '/events': {
      post: { operationId: 'receive', requestBody: { content: { [ENVELOPE_TYPE]: { schema } } }, responses },
    },
    '/refunds': {
      post: { parameters: [typeHeader], requestBody: { content: json(ORDER_SCHEMA) }, responses },
    },
  });
}
