import fc from 'fast-check';
import { useSchemas } from './schema-rig';
import { element, orderOf, restriction, simpleType } from './schema-text';

const load = useSchemas();
const patterned = (base: string, pattern: string): ReturnType<typeof load> =>
  load({ schema: orderOf(element('v', simpleType(restriction(base, { pattern })))) });
const textOf = (xml: string): string => xml.replace(/<[^>]*>/g, '');

test.each([
  ['dateTime', '.*[-+]\\d\\d:\\d\\d'],
  ['dateTime', '.+\\.\\d{7}Z'],
  ['dateTime', '.+\\.\\d{3}'],
  ['date', '.+Z'],
  ['time', '.+-03:00'],
  ['gYearMonth', '.+\\+01:00'],
  ['int', '0\\d{3}'],
  ['decimal', '\\+\\d\\.\\d0'],
])('a %s is generated in the spelling %s', async (base, pattern) => {
  const subject = await patterned(base, pattern);
  const samples = [1, 2, 3].map((seed) => subject.operation.sample('request', { seed }));
  for (const value of [
    ...samples,
    ...fc.sample(subject.operation.arbitrary('request'), { seed: 1, numRuns: 5 }),
  ]) {
    const { xml, reply } = await subject.echo(value);
    expect(textOf(xml)).toMatch(new RegExp(`^${pattern}$`));
    expect(reply.body?.value).toEqual(value);
  }
});

test.each([
  ['dateTime', '.+:\\d\\d[-+]\\d\\d:\\d\\d', '2030-01-31T09:30:00+00:00'],
  ['dateTime', '.+\\.\\d{7}Z', '2030-01-31T09:30:00.0000000Z'],
  ['date', '.+Z', '2030-01-31Z'],
])('a Date is written as the %s %s', async (base, pattern, written) => {
  const { xml } = await (await patterned(base, pattern)).echo({ v: new Date('2030-01-31T09:30:00Z') });
  expect(textOf(xml)).toBe(written);
});

test('the name characters of a pattern are letters, marks and digits, not symbols', async () => {
  const { operation } = await patterned('string', '\\i\\c*');
  const isValid = (v: string): boolean => operation.validate('request', { v }).length === 0;
  expect(['_a:b-1.é', '名前', '1a', 'a😀', 'a€'].filter(isValid)).toEqual(['_a:b-1.é', '名前']);
});
