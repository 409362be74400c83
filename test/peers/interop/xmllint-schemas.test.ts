import fc from 'fast-check';
import { BUILT_IN_TYPES } from '../../features/xsd/cases/built-in-types';
import { CONTENT_MODELS } from '../../features/xsd/cases/content-models';
import { DERIVATIONS } from '../../features/xsd/cases/derivations';
import { DOCUMENTS } from '../../features/xsd/cases/documents';
import { ID_REFERENCES, IDENTITIES } from '../../features/xsd/cases/identities';
import { SIMPLE_TYPES } from '../../features/xsd/cases/simple-types';
import { randomSchemas } from '../../features/xsd/random-schema';
import { Dice } from '../../features/xsd/random-simple-type';
import { listed, useSchemas, type Subject } from '../../features/xsd/schema-rig';
import { orderXml } from '../../features/xsd/schema-text';
import { damaged } from './xmllint-damage';
import { javaComplaints, xmllintComplaints } from './xmllint-judge';

const load = useSchemas();
const seeds = Array.from({ length: Number(process.env.SCHEMAS ?? 150) }, (_, index) => index + 1);

test.each([
  ...CONTENT_MODELS,
  ...DERIVATIONS,
  ...DOCUMENTS,
  ...BUILT_IN_TYPES,
  ...SIMPLE_TYPES,
  ...IDENTITIES,
])('xmllint agrees with the cases for $name', async (construct) => {
  const { both, written = [], read = [], invalid = [] } = construct;
  const valid = [...[...both, ...written].map(([, xml]) => xml), ...read.map(([xml]) => xml)];
  const documents = [...valid, ...invalid.map(([xml]) => xml)];
  const complaints = xmllintComplaints((await load(construct)).file, documents.map(orderXml));
  expect(complaints.slice(0, valid.length).filter(Boolean)).toEqual([]);
  expect(documents.filter((_, index) => index >= valid.length && !complaints[index])).toEqual([]);
});

/** What we write for a sample and for boundary values. */
async function writtenFor(subject: Subject, seed: number): Promise<string[]> {
  const { operation } = subject;
  const values = [
    operation.sample('request', { seed }),
    ...fc.sample(operation.arbitrary('request'), { seed, numRuns: 5 }),
  ];
  const written: string[] = [];
  for (const value of values) written.push((await subject.echo(value)).xml);
  return written;
}

// Among the keys of inner elements, libxml2 loses the one that follows a duplicate.
test.each(IDENTITIES.filter(({ name }) => !name.includes('inner elements')))(
  'xmllint accepts what we generate for $name',
  async (construct) => {
    const subject = await load(construct);
    const written: string[] = [];
    for (const seed of seeds.slice(0, 10)) written.push(...(await writtenFor(subject, seed)));
    expect(xmllintComplaints(subject.file, written).filter(Boolean)).toEqual([]);
  },
);

test.each(ID_REFERENCES)('the JDK agrees with the cases and the samples for $name', async (construct) => {
  const subject = await load(construct);
  const valid = [...construct.both.map(([, xml]) => orderXml(xml)), ...(await writtenFor(subject, 1))];
  const invalid = (construct.invalid ?? []).map(([xml]) => orderXml(xml));
  const complaints = javaComplaints([...valid, ...invalid].map((xml) => ({ file: subject.file, xml })));
  expect(complaints.map(Boolean)).toEqual([...valid.map(() => false), ...invalid.map(() => true)]);
});

test('xmllint accepts what we write for random schemas', async () => {
  const complaints: string[] = [];
  for (const seed of seeds) {
    const subject = await load(randomSchemas(seed));
    const found = xmllintComplaints(subject.file, await writtenFor(subject, seed));
    complaints.push(...found.filter(Boolean).map((complaint) => `schema ${seed}: ${complaint}`));
  }
  expect(complaints).toEqual([]);
});

// libxml2 skips stray characters in base64, compares fixed values as text and miscounts some nested repeats.
// So where it differs from us, a third validator decides.
test('our verdicts on damaged messages are those of xmllint, or else of the JDK', async () => {
  const verdicts = [];
  for (const seed of seeds) {
    const subject = await load(randomSchemas(seed));
    const dice = new Dice(seed);
    const written = await writtenFor(subject, seed);
    const documents = [
      ...new Set(written.flatMap((xml) => Array.from({ length: 6 }, () => damaged(xml, dice)))),
    ];
    const complaints = xmllintComplaints(subject.file, documents);
    for (const [index, xml] of documents.entries()) {
      const ours = listed((await subject.receive(xml)).violations).join('\n');
      verdicts.push({ seed, file: subject.file, xml, ours, xmllint: complaints[index] });
    }
  }
  const disputed = verdicts.filter(({ ours, xmllint }) => !ours !== !xmllint);
  const java = javaComplaints(disputed);
  expect(disputed.filter(({ ours }, index) => !ours !== !java[index])).toEqual([]);
  expect(disputed.length / verdicts.length).toBeLessThan(0.02);
  const invalidShare = verdicts.filter(({ ours }) => ours).length / verdicts.length;
  expect(invalidShare).toBeGreaterThan(0.3);
  expect(invalidShare).toBeLessThan(0.9);
});
