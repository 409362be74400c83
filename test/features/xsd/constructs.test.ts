import fc from 'fast-check';
import { ValidationError } from 'choreo-rehearsal';
import { canonicalXml } from './canonical-xml';
import { BUILT_IN_TYPES } from './cases/built-in-types';
import { CONTENT_MODELS } from './cases/content-models';
import { DERIVATIONS } from './cases/derivations';
import { DOCUMENTS, SLOPPY_FORMS } from './cases/documents';
import { ID_REFERENCES, IDENTITIES } from './cases/identities';
import { SIMPLE_TYPES } from './cases/simple-types';
import { listed, useSchemas, type Subject } from './schema-rig';
import { orderXml } from './schema-text';

const load = useSchemas();

/** Each violation, cut to the length of the one expected in its place. */
function startsOf(violations: readonly string[], expected: readonly string[]): string[] {
  return violations.map((violation, index) =>
    violation.startsWith(expected[index] ?? '\0') ? expected[index]! : violation,
  );
}

describe.each([
  ...CONTENT_MODELS,
  ...DERIVATIONS,
  ...DOCUMENTS,
  ...SLOPPY_FORMS,
  ...IDENTITIES,
  ...ID_REFERENCES,
  ...BUILT_IN_TYPES,
  ...SIMPLE_TYPES,
])('$name', (construct) => {
  const { both, read = [], written = [], refused = [], invalid = [] } = construct;
  let subject: Subject;
  beforeAll(async () => void (subject = await load(construct)));

  test('is written', async () => {
    for (const [value, xml] of [...both, ...written]) {
      expect(canonicalXml((await subject.echo(value)).xml)).toBe(canonicalXml(orderXml(xml)));
    }
    for (const [value, ...expected] of refused) {
      expect(startsOf(listed(subject.operation.validate('request', value)), expected)).toEqual(expected);
      await expect(subject.echo(value)).rejects.toThrow(ValidationError);
    }
  });

  test('is read', async () => {
    for (const [xml, value] of [...both.map(([value, xml]) => [xml, value] as const), ...read]) {
      const { body, violations } = await subject.receive(orderXml(xml));
      expect([xml, body?.value, violations]).toEqual([xml, value, []]);
    }
    for (const [xml, ...expected] of invalid) {
      const { violations } = await subject.receive(orderXml(xml));
      expect([xml, startsOf(listed(violations), expected)]).toEqual([xml, expected]);
    }
  });

  test('is sampled as decoding gives it', async () => {
    const { operation } = subject;
    const samples = [1, 2].map((seed) => operation.sample('request', { seed }));
    for (const value of [...samples, ...fc.sample(operation.arbitrary('request'), { seed: 1, numRuns: 4 })]) {
      const { reply } = await subject.echo(value);
      expect([reply.body?.value, reply.violations]).toEqual([value, []]);
    }
  });
});
