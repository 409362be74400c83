import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ContractError, loadContract } from 'choreo-rehearsal';
import fc from 'fast-check';
import { SoapRig } from '../../support/soap-rig';
import { proto3, SCHEMAS } from './loading-rig';

const rig = new SoapRig();
const proto2 = (...lines: string[]): string => ['syntax = "proto2";', ...lines].join('\n');
const field = (text: string): string => proto3('message M {', text, '}');

test.each(
  [
    [field('string a = 1\nstring b = 2;'), '3: expected ";", but found "string".'],
    [field('string = 1;'), `3: expected a field's name, but found "=".`],
    [field('string a = 0;'), "3: a field's number must be from 1 to 536870911, not 0."],
    [field('string a = 1 [json_name = “b”];'), '3: "“" cannot stand here.'],
    [field('string a = 1 [json_name = "b];'), '3: a string has no " to end it on its line.'],
    [field('string a = 1 [json_name = "\\q"];'), '3: a string has the unknown escape \\q.'],
    [field('/* string a = 1;'), '3: a comment starts here, and has no */ to end it.'],
    [proto3('message M {', 'string a = 1;'), '2: the "{" on this line is never closed.'],
    [proto3('mesage M {}'), '2: a declaration cannot start with "mesage". Did you mean "message"?'],
    ['\nsyntax = "proto4";', '2: the syntax "proto4" is not known. Expected proto2 or proto3.'],
    ['package a;\nsyntax = "proto3";', '2: "syntax" must be the first statement of the file.'],
    [
      'message M {\nstring a = 1; }',
      '2: expected "optional", "required" or "repeated", as the file does not say',
    ],
    [field('required string a = 1;'), '3: proto3 has no required fields.'],
    [field('int32 a = 1 [default = 2];'), '3: proto3 has no defaults.'],
    [field('map<double, M> a = 1;'), "3: expected an integer type, bool or string as a map's key"],
    [field('oneof o { repeated M a = 1; }'), '3: a field of a oneof cannot be repeated.'],
    [field('strng a = 1;'), '3: there is no message or enum "strng". Did you mean "string"?'],
    [field('message Item {}\nItme a = 1;'), '4: there is no message or enum "Itme". Did you mean "Item"?'],
    [
      field('google.protobuf.Any a = 1;'),
      '3: there is no message or enum "google.protobuf.Any". Add: import "google/protobuf/any.proto";',
    ],
    [field('M a = 1;\nM b = 1;'), '4: M.b has the number 1, which a has too.'],
    [field('M a = 1;\nM a = 2;'), '4: M.a is already declared on line 3.'],
    [field('M a_b = 1;\nM aB = 2;'), '4: aB and a_b have the same JSON name, aB.'],
    [field('reserved 2 to 4;\nM a = 4;'), '4: M.a has the number 4, which is reserved.'],
    [field('reserved "a";\nM a = 1;'), '4: the name a is reserved in M.'],
    [field('M a = 19000;'), '3: M.a has the number 19000, but protobuf keeps 19000 to 19999 for itself.'],
    [
      field('M a = 1 [depricated = true];'),
      '3: there is no option "depricated" here. Did you mean "deprecated"?',
    ],
    [field('M a = 1 [deprecated = 7];'), '3: the option deprecated has a wrong value'],
    [field('M a = 1 [(rules) = 7];'), '3: no import declares the option (rules).'],
    [proto3('enum E {', 'A = 1; }'), '3: the first value of E must be 0'],
    [
      proto3('enum E { A = 0;', 'B = 0; }'),
      '3: E.B has the number 0, which A has too. Set option allow_alias',
    ],
    [
      proto3('enum E { A = 0; }', 'enum F { A = 0; }'),
      '3: A is already declared on line 2. The values of all',
    ],
    [proto3('enum E { A = 0; }', 'service S { rpc A(E) returns (E); }'), '3: there is no message "E".'],
    [
      proto2('message M { optional uint32 a = 1 [default = -1]; }'),
      '2: the default must be from 0 to 4294967295',
    ],
    [
      proto2('enum E { A = 1; }', 'message M { optional E e = 1 [default = B]; }'),
      '3: the default of e, B, is no value of E.',
    ],
    [
      proto2('message M {}', 'extend M { optional M m = 5; }'),
      '3: M does not keep the number 5 for extensions.',
    ],
    [
      proto2('message M { extensions 5; }', 'extend M { optional M m = 5;', 'optional M n = 5; }'),
      '4: n extends M with the number 5, which m has too.',
    ],
    [
      proto2('enum E { A = 1; }', 'message M { map<bool, E> m = 1; }'),
      '3: the first value of E must be 0, since a map holds it.',
    ],
    [
      proto3('import "google/protobuf/descriptor.proto";', 'message M { google.protobuf.Edition e = 1; }'),
      '3: google.protobuf.Edition is an enumeration of proto2',
    ],
    ['edition = "2023";\nmessage M { optional M m = 1; }', '2: editions have no "optional".'],
    [proto3('message M {'.repeat(5000)), '2: declarations are nested more than 100 deep.'],
    [proto3('import "s.proto";'), '2: the imports form a cycle: s.proto → s.proto.'],
  ].map(([text = '', problem]) => ({ text, problem })),
)('line $problem', async ({ text, problem }) => {
  const file = rig.files({ 's.proto': text });
  await expect(loadContract(file)).rejects.toThrow(`${file}:${problem}`);
});

test.each([
  ['import "s.proto";', 'the imports form a cycle: s.proto → b.proto → s.proto.'],
  ['message B { Nothing n = 1; }', 'there is no message or enum "Nothing".'],
])('a fault in an import names that file: %s', async (line, problem) => {
  const file = rig.files({ 's.proto': proto3('import "b.proto";'), 'b.proto': proto3('', line) });
  await expect(loadContract(file)).rejects.toThrow(`${path.join(file, '../b.proto')}:3: ${problem}`);
});

test('a damaged file loads, or is refused with its line', async () => {
  const pieces = readFileSync(path.join(SCHEMAS, 'tour/v1/second.proto'), 'utf8').split(/\b/);
  const place = fc.nat(pieces.length - 1);
  const outcomes = new Set<string>();
  for (const [at, from] of fc.sample(fc.tuple(place, place), { seed: 1, numRuns: 150 })) {
    const file = rig.files({ 's.proto': pieces.with(at, pieces[from] ?? '').join('') });
    const error = await loadContract(file, { importPaths: [SCHEMAS] }).then(
      () => undefined,
      (thrown: unknown) => thrown,
    );
    const isPlaced = error instanceof ContractError && error.line !== undefined;
    outcomes.add(error === undefined ? 'loads' : isPlaced ? 'refused' : (error as Error).message);
  }
  expect([...outcomes].sort()).toEqual(['loads', 'refused']);
});
