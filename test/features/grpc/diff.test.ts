import { testChanges, type Change } from '../compatibility/compare';
import { proto3, serviceOf } from './loading-rig';

/** The message is both the request and the reply, so each change shows what it does to either. */
function change(name: string, before: string, after: string, ...differences: string[]): Change {
  const fileOf = (body: string): string => {
    const syntax = /required|default|FIRST/.test(before + after) ? 'proto2' : 'proto3';
    const imports = 'import "google/protobuf/timestamp.proto"; import "google/protobuf/duration.proto";';
    return `syntax = "${syntax}"; ${imports} message M { ${body} } ${serviceOf('M')}`;
  };
  return [name, fileOf(before), fileOf(after), ...differences];
}

function retyped(before: string, after: string, ...broken: string[]): Change {
  const types = 'message N { string key = 1; int32 value = 2; } enum E { ZERO = 0; }';
  const short = (type: string): string => type.replace('google.protobuf.', '');
  return change(
    `${before} to ${after}`,
    `${before} a = 1; ${types}`,
    `${after} a = 1; ${types}`,
    ...broken.map((side) => `${side}.a: old has field 1 as ${short(before)}, but new has ${short(after)}`),
  );
}

const BOTH = ['request', 'response'];
const both = (difference: string): string[] => BOTH.map((side) => side + difference);
const values = (list: string): string => `enum E { ${list} } optional E e = 1;`;
const method = (text: string): string => proto3(`message M {} service Shop { rpc Get${text}; }`);
const dense = (type: string): string =>
  Array.from({ length: 30 }, (_, own) => {
    const fields = Array.from({ length: 30 }, (_, other) => `T${other} t${other} = ${other + 1};`);
    return `message T${own} { ${fields.join(' ')} ${own === 29 ? `${type} leaf = 99;` : ''} }`;
  }).join(' ');

testChanges([
  change('a renamed field and type', 'message A {} A a = 1;', 'message B {} B b = 1;'),
  change('a new field', '', 'string a = 1;'),
  change('a field that gains presence', 'int32 a = 1;', 'optional int32 a = 1;'),
  change(
    'a list that is no longer packed',
    'repeated int32 a = 1;',
    'repeated int32 a = 1 [packed = false];',
  ),
  change(
    'a removed field',
    'string a = 1;',
    '',
    'response.a: old has field 1, but new neither has nor reserves it',
  ),
  change('a removed field whose number is reserved', 'string a = 1;', 'reserved 1;'),
  change(
    'another number',
    'string a = 1;',
    'string a = 2;',
    ...both('.a: old has the number 1, but new has 2'),
  ),
  change(
    'swapped numbers',
    'bool a = 1; bool b = 2;',
    'bool a = 2; bool b = 1;',
    ...BOTH.flatMap((side) => [
      `${side}.a: old has the number 1, but new has 2`,
      `${side}.b: old has the number 2, but new has 1`,
    ]),
  ),
  change(
    'a reserved number in use',
    'reserved 1 to 2;',
    'bool a = 2; bool b = 3;',
    ...both('.a: old reserves the number 2, but new uses it'),
  ),

  retyped('int32', 'int64', 'response'),
  retyped('uint64', 'uint32', 'request'),
  retyped('bool', 'uint32', 'response'),
  retyped('string', 'bytes', 'response'),
  retyped('N', 'bytes', 'response'),
  retyped('E', 'int32'),
  retyped('int32', 'uint32', ...BOTH),
  retyped('int32', 'sint32', ...BOTH),
  retyped('fixed32', 'float', ...BOTH),
  retyped('float', 'double', ...BOTH),
  retyped('string', 'N', ...BOTH),
  retyped('google.protobuf.Timestamp', 'google.protobuf.Duration', ...BOTH),
  retyped('string', 'repeated string', 'response'),
  retyped('map<string, int32>', 'repeated N'),
  retyped('map<string, int64>', 'repeated N', 'request'),
  retyped('map<int32, N>', 'map<int64, N>', 'response'),
  retyped('map<string, int32>', 'int32', ...BOTH),
  change(
    'a group that becomes a message',
    'required group A = 1 {}',
    'message A {} required A a = 1;',
    ...both('.a: old has field 1 as group A, but new has A'),
  ),

  change('one field in a new oneof', 'bool a = 1;', 'oneof o { bool a = 1; bool b = 2; }'),
  change(
    'two fields in a new oneof',
    'bool a = 1; bool b = 2;',
    'oneof o { bool a = 1; bool b = 2; }',
    'request.b: old allows it beside a, but new has both in the oneof o',
  ),
  change(
    'a field that leaves its oneof',
    'oneof o { bool a = 1; bool b = 2; }',
    'oneof o { bool a = 1; } bool b = 2;',
    'response.b: new allows it beside a, but old has both in the oneof o',
  ),

  change(
    'a new required field',
    '',
    'required bool a = 1;',
    'request.a: new requires it, but old does not have it',
  ),
  change(
    'a removed required field',
    'required bool a = 1;',
    'reserved 1;',
    'response.a: old requires it, but new does not have it',
  ),
  change(
    'a field that becomes required',
    'optional bool a = 1;',
    'required bool a = 1;',
    'request.a: old may leave it out, but new requires it',
  ),
  change(
    'a field that becomes optional',
    'required bool a = 1;',
    'optional bool a = 1;',
    'response.a: new may leave it out, but old requires it',
  ),
  change(
    'another default',
    'optional int32 a = 1;',
    'optional int32 a = 1 [default = 2];',
    ...both('.a: old has the default 0, but new has 2'),
  ),

  change('a new value of an open enumeration', values('A = 0;'), values('A = 0; B = 1;')),
  change('a renamed value', values('A = 0;'), values('B = 0;')),
  change(
    'a new value of a closed one',
    values('FIRST = 1;'),
    values('FIRST = 1; B = 2;'),
    'response.e: new allows B = 2, but old does not',
  ),
  change(
    'a removed value',
    values('A = 0; B = 1;'),
    values('A = 0;'),
    'request.e: old allows B = 1, but new does not',
  ),
  change(
    'a renumbered value',
    values('A = 0; B = 1;'),
    values('A = 0; B = 2;'),
    ...both('.e: old has B = 1, but new has B = 2'),
  ),
  change(
    'a reserved value in use',
    values('A = 0; reserved 1;'),
    values('A = 0; B = 1;'),
    ...both('.e: old reserves the number 1, but new uses it for B'),
  ),

  change(
    'a change within a list',
    'message N { int64 n = 1; } repeated N a = 1;',
    'message N { int32 n = 1; } repeated N a = 1;',
    'request.a[].n: old has field 1 as int64, but new has int32',
  ),
  change(
    'one change among types that all hold each other',
    `T0 t = 1; ${dense('int64')}`,
    `T0 t = 1; ${dense('int32')}`,
    'request.t.t29.leaf: old has field 99 as int64, but new has int32',
  ),
  [
    'another package',
    `${method('(M) returns (M)')} package shop.v1;`,
    `${method('(M) returns (M)')} package shop.v2;`,
    ': old has the operation shop.v1.Shop/Get, but new does not (it has shop.v2.Shop/Get)',
  ],
  [
    'a reply that becomes a stream',
    method('(M) returns (M)'),
    method('(M) returns (stream M)'),
    ': old streams nothing, but new streams the replies',
  ],
]);
