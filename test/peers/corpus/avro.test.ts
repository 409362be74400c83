import { Broker, loadContract, type Contract } from 'choreo-rehearsal';
import { fixture } from '../../features/asyncapi/documents';
import { python } from './python';

const schema = fixture('parcel.avsc');
let contract: Contract;
let broker: Broker;

beforeAll(async () => {
  contract = await loadContract(fixture('post-3.yaml'));
  broker = await new Broker({ contract }).start();
});
afterAll(() => broker.stop());

function exact(text: string): number | string {
  const isLong = /^-?\d+(\.\d+)?$/.test(text) && text.replace(/^-?[0.]*/, '').length > 15;
  return isLong && String(Number(text)) !== text ? text : Number(text);
}

/** One form for our values and for Python's, whose numbers and bytes come as text. `weight` is the schema's float. */
function normal(value: unknown, key = ''): unknown {
  if (Buffer.isBuffer(value)) return `bytes ${value.toString('hex')}`;
  if (Array.isArray(value)) return value.map((entry) => normal(entry));
  if (typeof value === 'object' && value !== null)
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, normal(field, name)]));
  const plain = typeof value === 'string' && value.startsWith('number ') ? exact(value.slice(7)) : value;
  return key === 'weight' ? Math.fround(plain as number) : plain;
}

async function written(values: readonly unknown[], operation = 'parcelSent'): Promise<string[]> {
  const all = [];
  for (const value of values) all.push((await broker.publish(operation, value)).raw.toString('hex'));
  return all;
}

const readByPython = (read: string[]): unknown => normal(python('avro_peer.py', { schema, read }));
const samples = (count: number): unknown[] =>
  Array.from({ length: count }, (_, seed) => contract.operation('parcelSent').sample('request', { seed }));

test("Python's Avro reads our samples", async () => {
  const values = samples(100);

  expect(readByPython(await written(values))).toEqual(normal(values));
});

test("it reads them after Confluent's prefix", async () => {
  const values = samples(5);
  const all = await written(values, 'parcelRegistered');

  expect(all.map((hex) => hex.slice(0, 10))).toEqual(values.map(() => '0000000102'));
  expect(readByPython(all.map((hex) => hex.slice(10)))).toEqual(normal(values));
});

test('we read what it writes, up to the ends of each range, and it reads that again from us', async () => {
  const made = python<{ hex: string; value: unknown }[]>('avro_peer.py', { schema, make: 300 });
  const wanted = normal(made.map(({ value }) => value));
  const values = [];
  for (const { hex } of made)
    values.push((await broker.publish('parcels', Buffer.from(hex, 'hex'))).body?.value);

  expect(normal(values)).toEqual(wanted);
  expect(readByPython(await written(values))).toEqual(wanted);
});

test('it notices a spoilt byte', async () => {
  const values = samples(1).map((value) => ({ ...(value as object), id: 1 }));
  const [hex = ''] = await written(values);

  expect(readByPython([`04${hex.slice(2)}`])).toEqual(normal([{ ...values[0], id: 2 }]));
  expect(() => readByPython([`${hex}00`])).toThrow('bytes are left over');
});
