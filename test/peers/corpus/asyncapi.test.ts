import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { loadContract, type Operation } from 'choreo-rehearsal';
import fc from 'fast-check';
import { fixture } from '../../features/asyncapi/documents';
import { rehearsal } from '../../features/cli/rehearsal';
import { inCorpus } from './manifest';
import { python } from './python';

interface Parsed {
  readonly id: string;
  readonly action: string;
  readonly channel?: string;
  readonly request: unknown[];
  readonly response?: unknown[];
}

const textOf = (file: string): string => readFileSync(file, 'utf8');
const corpus = readdirSync(inCorpus('asyncapi'), { recursive: true, encoding: 'utf8' })
  .map((name) => inCorpus(path.join('asyncapi', name)))
  .filter((file) => /\.(ya?ml|json)$/.test(file) && /^asyncapi:/m.test(textOf(file)));
const remote = corpus.filter((file) => /\$ref: *['"]?https?:/.test(textOf(file)));
const files = [
  ...corpus.filter((file) => !remote.includes(file)),
  ...['warehouse-2.yaml', 'billing-2.json'].map(fixture),
];
const named = (file: string) => ({ file, name: file.split(path.sep).slice(-2).join('/') });

let parsed: Record<string, { operations: Parsed[] }>;

beforeAll(() => {
  const script = path.join(__dirname, 'asyncapi/parse.cjs');
  const output = execFileSync(process.execPath, [script, ...files], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  parsed = JSON.parse(output) as typeof parsed;
});

/** In our terms. Version 2 says what others do, and the parser takes that word for a missing id. */
function translated({ id, action: written, channel }: Parsed) {
  const action = { publish: 'receive', subscribe: 'send' }[written] ?? written;
  return { name: id === written ? `${action}:${channel}` : id, action, channel };
}

function valuesOf(operation: Operation, direction: 'request' | 'response'): unknown[] {
  const samples = Array.from({ length: 60 }, (_, seed) => operation.sample(direction, { seed }));
  return [...samples, ...fc.sample(operation.arbitrary(direction), { seed: 1, numRuns: 40 })];
}

test('the corpus is there', () => {
  expect(files.length).toBeGreaterThan(20);
});

describe.each(files.map(named))('$name', ({ file }) => {
  test('has the operations that @asyncapi/parser finds', async () => {
    const { stdout } = await rehearsal(['describe', file, '--brief', '--json']);
    const { operations } = JSON.parse(stdout) as {
      operations: { name: string; action: string; channel?: string; oneWay: boolean; messages: string[] }[];
    };

    expect(parsed[file]).toEqual({ operations: expect.any(Array) });
    expect(
      operations.map(({ name, action, channel, oneWay, messages }) => ({
        name,
        action,
        channel,
        oneWay,
        messages: messages.length,
      })),
    ).toEqual(
      parsed[file]?.operations.map((one) => ({
        ...translated(one),
        oneWay: one.response === undefined,
        messages: one.request.length,
      })),
    );
  });

  test("Python's jsonschema takes its samples, by the schemas that the parser finds", async () => {
    const contract = await loadContract(file);
    const cases = (parsed[file]?.operations ?? []).flatMap((one) =>
      (['request', 'response'] as const).flatMap((direction) => {
        const schemas = one[direction];
        return schemas
          ? [{ schemas, values: valuesOf(contract.operation(translated(one).name), direction) }]
          : [];
      }),
    );

    expect(cases.length).toBeGreaterThanOrEqual(contract.operations.length);
    expect(python<unknown[][]>('validate.py', cases).flat()).toEqual([]);
  });
});

test.each(remote.map(named))('$name needs the network, and is refused', async ({ file }) => {
  await expect(loadContract(file)).rejects.toThrow(/:\d+: .*allowImportsFrom/);
});

test('the validator notices a spoilt sample', async () => {
  const file = fixture('billing-2.json');
  const sample = (await loadContract(file)).operation('invoiceIssued').sample('request') as object;
  const spoilt = [
    { ...sample, number: 0 },
    { ...sample, due: 'soon' },
  ];

  expect(
    python('validate.py', [{ schemas: parsed[file]?.operations[0]?.request, values: [sample, ...spoilt] }]),
  ).toEqual([spoilt]);
});
