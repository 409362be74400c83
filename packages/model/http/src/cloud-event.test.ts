import { readCloudEvent, withCloudEventData } from './cloud-event';

const ATTRIBUTES = { specversion: '1.0', id: 'e-1', source: '/shop', type: 'order.placed' };
const STRUCTURED = { 'content-type': 'application/cloudevents+json; charset=utf-8' };
const DATA = { total: 5 };

const inHeaders = (prefix: string, attributes: Record<string, string> = ATTRIBUTES) =>
  Object.fromEntries(Object.entries(attributes).map(([name, value]) => [prefix + name, value]));

test.each(['ce-', 'ce_', 'cloudevents_', 'cloudevents:', ''])('headers that start with "%s"', (prefix) => {
  const headers = { ...inHeaders(prefix), 'content-type': 'application/json', 'reply-to': 'answers' };

  expect(readCloudEvent(headers, DATA)).toEqual({
    mode: 'binary',
    type: 'order.placed',
    attributes: { ...ATTRIBUTES, datacontenttype: 'application/json' },
    data: DATA,
  });
});

test.each([
  ['ce-', 'Euro%20%E2%82%AC', 'Euro €'],
  ['ce-', '"a \\"b\\""', 'a "b"'],
  ['ce-', '100%', '100%'],
  ['ce_', 'a%20b', 'a%20b'],
])('with the prefix "%s", the value %s is %s', (prefix, subject, expected) => {
  const event = readCloudEvent(inHeaders(prefix, { ...ATTRIBUTES, subject }), undefined);

  expect(event?.attributes.subject).toBe(expected);
});

test.each([
  ['its media type', STRUCTURED],
  ['no media type', {}],
  ['its media type, and its attributes repeated as headers', { ...STRUCTURED, ...inHeaders('ce-') }],
])('an envelope with %s', (_, headers) => {
  expect(readCloudEvent(headers, { ...ATTRIBUTES, subject: null, data: DATA })).toEqual({
    mode: 'structured',
    type: 'order.placed',
    attributes: ATTRIBUTES,
    data: DATA,
  });
});

test('a binary event may carry another event as its data', () => {
  const inner = { ...ATTRIBUTES, type: 'inner' };

  expect(readCloudEvent(inHeaders('ce-'), inner)).toMatchObject({ type: 'order.placed', data: inner });
});

test.each([
  ['a payload with a type', {}, { type: 'a', id: '1', source: 'b', data: DATA }],
  ['some of the headers', { 'ce-specversion': '1.0', 'ce-type': 'a' }, DATA],
  ['an envelope with no type', STRUCTURED, { ...ATTRIBUTES, type: undefined }],
  ['a batch', { 'content-type': 'application/cloudevents-batch+json', ...inHeaders('ce-') }, [ATTRIBUTES]],
])('%s is no CloudEvent', (_, headers, value) => {
  expect(readCloudEvent(headers, value)).toBeUndefined();
});

test('other data goes back into the envelope, as JSON or as base64', () => {
  const envelope = { ...ATTRIBUTES, data_base64: 'AQI=' };
  const event = readCloudEvent({}, envelope)!;

  expect(event.data).toEqual(Buffer.from([1, 2]));
  expect(withCloudEventData(event, envelope, Buffer.from([3]))).toEqual({
    ...ATTRIBUTES,
    data_base64: 'Aw==',
  });
  expect(withCloudEventData(event, envelope, DATA)).toStrictEqual({ ...ATTRIBUTES, data: DATA });
  expect(withCloudEventData(event, envelope, undefined)).toStrictEqual(ATTRIBUTES);
});
