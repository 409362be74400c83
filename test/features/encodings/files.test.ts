import { readFileSync } from 'node:fs';
import {
  Choreography,
  ContractError,
  FileError,
  loadContract,
  loadModel,
  loadRules,
  Trace,
} from 'choreo-rehearsal';
import { LIBRARY, SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();
const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(text, 'utf16le');
const utf32 = (text) => Buffer.from(Uint32Array.from(text, (one) => one.codePointAt(0)).buffer);

const OPENAPI = 'openapi: 3.1.0\ninfo:\n  title: Café\n  version: "1"\npaths: {}\n';
const XSD = readFileSync(LIBRARY.replace(/wsdl$/, 'xsd'), 'utf8');
const wsdl = (encoding = 'UTF-8', name = 'Café') =>
  readFileSync(LIBRARY, 'utf8')
    .replace('UTF-8', encoding)
    .replace(/(service name=)"\w+"/, `$1"${name}"`);
const loadWsdl = (bytes, xsd = XSD) => loadContract(rig.files({ 'a.wsdl': bytes, 'library.xsd': xsd }));

describe('a WSDL', () => {
  test.each([
    ['windows-1252', latin1(wsdl('windows-1252', 'Caf\x9c')), 'Cafœ'],
    ['ISO-8859-15', latin1(wsdl('ISO-8859-15', 'Caf\xbd')), 'Cafœ'],
    ['Shift_JIS', latin1(wsdl('Shift_JIS', '\x93\xfa\x96\x7b')), '日本'],
    ['UTF-16 by its mark, still declared as UTF-8', utf16(`\uFEFF${wsdl()}`), 'Café'],
    ['UTF-16 by its declaration alone', utf16(wsdl('UTF-16LE')), 'Café'],
    ['UTF-8 by its mark, still declared as UTF-16', Buffer.from(`\uFEFF${wsdl('utf-16')}`), 'Café'],
    ['ISO-8859-1 below a licence', latin1(`<!-- ${'©'.repeat(900)} -->\n${wsdl('ISO-8859-1')}`), 'Café'],
  ])('is read in %s', async (_, bytes, name) => {
    expect((await loadWsdl(bytes)).name).toBe(name);
  });

  const line = wsdl().split('Café')[0].split('\n').length;
  test.each([
    [
      'another encoding than it declares',
      latin1(wsdl()),
      `a.wsdl:${line}: is not valid UTF-8, the encoding that its XML`,
    ],
    [
      'more than the ASCII that it declares',
      latin1(wsdl('US-ASCII')),
      `a.wsdl:${line}: is not valid US-ASCII`,
    ],
    ['UTF-8 that it declares as UTF-16', wsdl('utf-16'), 'a.wsdl:1: is not valid utf-16'],
    ['UTF-16 with no mark, declared as UTF-8', utf16(wsdl('UTF-8')), 'as UTF-16LE without a byte order mark'],
    ['an encoding that nobody knows', wsdl('klingon'), '"klingon"'],
  ])('is refused in %s', async (_, bytes, cause) => {
    await expect(loadWsdl(bytes)).rejects.toThrow(ContractError);
    await expect(loadWsdl(bytes)).rejects.toThrow(cause);
  });

  test('names the import whose bytes do not fit', async () => {
    await expect(loadWsdl(wsdl(), latin1(`${XSD}<!-- é -->`))).rejects.toThrow(
      /library\.xsd:\d+: is not valid UTF-8/,
    );
  });
});

describe('an OpenAPI document', () => {
  test.each([
    ['UTF-16LE with a mark and CRLF', utf16(`\uFEFF${OPENAPI.replaceAll('\n', '\r\n')}`)],
    ['UTF-16LE with no mark', utf16(OPENAPI)],
    ['UTF-16BE with no mark', utf16(OPENAPI).swap16()],
    ['UTF-32LE with a mark', utf32(`\uFEFF${OPENAPI}`)],
    ['UTF-32BE with no mark', utf32(OPENAPI).swap32()],
  ])('is read in %s, as YAML allows', async (_, bytes) => {
    expect((await loadContract(rig.files({ 'a.yaml': bytes }))).name).toBe('Café');
  });

  test.each([
    ['text/yaml; charset=ISO-8859-1', latin1(OPENAPI)],
    ['application/yaml; charset=ISO-8859-1', Buffer.from(OPENAPI)],
  ])('is read when it is served as %s', async (type, body) => {
    const { url } = await rig.partner({ headers: { 'content-type': type }, body });
    expect((await loadContract(`${url}/api.yaml`)).name).toBe('Café');
  });
});

test.each([
  ['an OpenAPI document', loadContract, 'a.yaml', OPENAPI, 3, 13],
  ['a descriptor', (file) => Choreography.load(file), 'a.yaml', 'version: 1\r\nroles:\r\n  café: {}', 3, 6],
  ['a rule file', loadRules, 'a.yaml', 'version: 1\n# é\nrules: []', 2, 3],
  ['a model', loadModel, 'a.bpmn', '<definitions\n name="é"/>', 2, 8],
  [
    'a trace',
    (file) => Trace.load(file),
    'a.jsonl',
    '{"format":"rehearsal-trace","version":1}\n{"a":"é"}',
    2,
    7,
  ],
])('%s in Windows-1252 is refused at the first such byte', async (_, load, name, text, line, column) => {
  const file = rig.files({ [name]: latin1(text) });
  const error = await load(file).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(FileError);
  expect(error).toMatchObject({ file, line });
  expect(error.message).toMatch(
    new RegExp(`not valid UTF-8.* line ${line}, column ${column} .* Save it as UTF-8`),
  );
});

test('a trace that was cut within a character opens up to its last whole message', async () => {
  const file = rig.files({ 'a.jsonl': '' });
  await Trace.from([
    { kind: 'request', operation: 'a' },
    { kind: 'request', operation: 'é' },
  ]).save(file);
  const bytes = readFileSync(file);
  const cut = await Trace.load(rig.files({ 'b.jsonl': bytes.subarray(0, bytes.indexOf('é') + 1) }));
  expect([cut.length, cut.truncated]).toEqual([1, true]);
});
