import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import ts from 'typescript';
import { loadContract, RSClient, RSMock, type Operation } from 'choreo-rehearsal';
import { echoWsdl } from '../../support/small-wsdl';
import { VALUE_FIXTURES } from '../grpc/message-bytes';
import { randomSchemas } from '../xsd/random-schema';
import { useSchemas } from '../xsd/schema-rig';
import {
  complexType,
  element,
  extension,
  OPTIONAL,
  restriction,
  sequence,
  simpleType,
} from '../xsd/schema-text';
import { ORDERS_API, ORDERS_WSDL, rehearsal, ROOT } from './rehearsal';

const load = useSchemas();
const SEEDS = Array.from({ length: Number(process.env.SCHEMAS ?? 4) }, (_, index) => index + 1);

/** Names that TypeScript has a use for, and text that would end a comment or a string. */
const ODD = echoWsdl(
  element('class', 'a:Item') +
    element('a-b', simpleType(restriction('string', { enumeration: "it's */ \\" })), OPTIONAL),
  {
    schema:
      complexType(
        `<xs:annotation><xs:documentation>*/ oops /* @ts-nocheck</xs:documentation></xs:annotation>${sequence(element('n', 'int'))}`,
        'name="Item"',
      ) + complexType(extension('a:Item', sequence(element('more', 'int'))), 'name="Date"'),
  },
);

let folder: string;
let program: ts.Program;

function literal(value: unknown): string {
  if (Buffer.isBuffer(value)) return 'Buffer.alloc(0)';
  if (Array.isArray(value)) return `[${value.map(literal).join()}]`;
  if (typeof value !== 'object' || value === null)
    return typeof value === 'string' ? JSON.stringify(value) : String(value);
  return `{${Object.entries(value)
    .map(([key, field]) => `${JSON.stringify(key)}:${literal(field)}`)
    .join()}}`;
}

async function writeTypes(name: string, contract: string, ...flags: string[]): Promise<void> {
  expect(
    await rehearsal(['types', contract, '--out', path.join(folder, `${name}.ts`), ...flags]),
  ).toMatchObject({ code: 0 });
}

/** A module that compiles only if each value has its type. */
function writeValues(
  name: string,
  typesName: string,
  values: readonly (readonly [type: string, value: unknown])[],
): void {
  const lines = values.map(
    ([type, value], index) => `export const value${index}: ${typesName}${type} = ${literal(value)};`,
  );
  writeFileSync(
    path.join(folder, `${name}-values.ts`),
    [`import type { ${typesName} } from './${name}';`, ...lines].join('\n'),
  );
}

async function writeRandomSchema(seed: number): Promise<void> {
  const subject = await load(randomSchemas(seed));
  await writeTypes(`random${seed}`, path.join(path.dirname(subject.file), 'a.wsdl'));
  const values: [string, unknown][] = [];
  for (const value of fc.sample(subject.operation.arbitrary('request'), { seed, numRuns: 5 })) {
    values.push(
      ["['echo']['request']", value],
      ["['echo']['response']", (await subject.echo(value)).reply.body?.value],
    );
  }
  writeValues(`random${seed}`, 'Small', values);
}

async function writeRestValues(): Promise<void> {
  await using mock = await new RSMock('orders', path.join(ROOT, ORDERS_API), { fallback: 'sample' }).start();
  const client = new RSClient(mock.contractUrl);
  const values: [string, unknown][] = [];
  for (const operation of (await client.contract()).operations) {
    const request = operation.sample('request');
    const { body } = await client.request(operation.name, request);
    values.push(
      [`['${operation.name}']['request']`, request],
      [`['${operation.name}']['response']`, body.value],
    );
  }
  writeValues('rest', 'OrdersAPI', values);
}

async function writeGrpcValues(): Promise<void> {
  const [kinds, old] = await Promise.all(
    ['kinds', 'proto2'].map((name) => loadContract(`${VALUE_FIXTURES}/${name}.proto`)),
  );
  const valuesOf = (operation: Operation): [string, unknown][] =>
    fc.sample(operation.arbitrary('request'), { seed: 1, numRuns: 5 }).flatMap((value) => [
      [`['${operation.name}']['request']`, value],
      [`['${operation.name}']['received']`, value],
    ]);
  writeValues('grpc', 'Kinds', kinds.operations.flatMap(valuesOf));
  writeValues('proto2', 'Old', old.operations.flatMap(valuesOf));
}

function errorsIn(pattern: RegExp): string {
  const files = readdirSync(folder).filter((name) => pattern.test(name));
  expect(files).not.toEqual([]);
  const errors = files.flatMap((name) => {
    const file = program.getSourceFile(path.join(folder, name));
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  });
  return ts.formatDiagnostics(errors, {
    getCanonicalFileName: String,
    getCurrentDirectory: () => folder,
    getNewLine: () => '\n',
  });
}

beforeAll(async () => {
  mkdirSync(path.join(ROOT, '.rehearsal'), { recursive: true });
  folder = mkdtempSync(path.join(ROOT, '.rehearsal/types-'));
  cpSync(path.join(__dirname, 'fixtures'), folder, { recursive: true });
  writeFileSync(path.join(folder, 'odd.wsdl'), ODD);
  await Promise.all([
    writeTypes('soap', ORDERS_WSDL),
    writeTypes('rest', ORDERS_API),
    writeTypes('events', 'docs/samples/bank.asyncapi.yaml'),
    writeTypes('cloud', 'test/features/brokers/fixtures/notations.asyncapi.yaml'),
    writeTypes('grpc', `${VALUE_FIXTURES}/kinds.proto`),
    writeTypes('proto2', `${VALUE_FIXTURES}/proto2.proto`),
    writeTypes('odd', path.join(folder, 'odd.wsdl')),
  ]);
  await writeRestValues();
  await writeGrpcValues();
  for (const seed of SEEDS) await writeRandomSchema(seed);

  const { config } = ts.readConfigFile(path.join(ROOT, 'tsconfig.json'), (file) => ts.sys.readFile(file)) as {
    config: object;
  };
  const { options } = ts.parseJsonConfigFileContent(
    { ...config, include: [] },
    ts.sys,
    ROOT,
    {},
    path.join(ROOT, 'tsconfig.json'),
  );
  program = ts.createProgram(ts.sys.readDirectory(folder, ['.ts']), options);
}, 180_000);

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test.each(['soap', 'rest', 'events', 'grpc', 'odd'])(
  'with the %s types, right uses compile and wrong ones do not',
  (name) => {
    expect(errorsIn(new RegExp(`^${name}(-usage)?\\.ts$`))).toBe('');
  },
);

test('values at run time have the generated types', () => {
  expect(errorsIn(/^random|-values/)).toBe('');
});
