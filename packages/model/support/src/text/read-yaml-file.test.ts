import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { readYamlFile } from './read-yaml-file';

const folder = mkdtempSync(path.join(tmpdir(), 'yaml-'));
const file = path.join(folder, 'a.yaml');
afterAll(() => rmSync(folder, { recursive: true }));

const role = { type: 'object', additionalProperties: false, properties: { port: { type: 'integer' } } };
const schema = {
  type: 'object',
  additionalProperties: false,
  required: ['name'],
  properties: {
    version: {},
    name: { type: 'string' },
    mode: { enum: ['local', 'cluster'] },
    roles: { type: 'array', items: { anyOf: [{ type: 'string' }, role] } },
  },
};

async function read(content: string | Buffer): Promise<unknown> {
  writeFileSync(file, content);
  return (await readYamlFile(file, { schema, kind: 'descriptor', version: 1 })).value;
}

test('reads a file saved as UTF-16', async () => {
  expect(await read(Buffer.from('\uFEFFversion: 1\r\nname: café', 'utf16le'))).toEqual({
    version: 1,
    name: 'café',
  });
});

test.each(['"1"', "'1'", '1.0', '"1.0"'])('reads the version %s as 1', async (version) => {
  expect(await read(`version: ${version}\nname: a`)).toEqual({ version: 1, name: 'a' });
});

test('lists every problem once, with its line', async () => {
  await expect(read('nmae: a\nmode: locl\nroles:\n  - prot: 1\n  - 5')).rejects.toHaveProperty(
    'message',
    [
      `${file}:1: the file has an unknown key "nmae". Did you mean "name"?`,
      `${file}:2: mode cannot be "locl". Did you mean "local"?`,
      `${file}:4: roles[0] has an unknown key "prot". Did you mean "port"?`,
      `${file}:5: roles[1] must be text or a mapping, not 5.`,
      'This descriptor has 4 problems.',
    ].join('\n'),
  );
});

test.each([
  ['# nothing', 'this descriptor is empty.'],
  ['version: 1', 'the file needs the key "name".'],
  ['version: "2"', 'this file has format version 2'],
  ['version: "1.5"', 'must be a whole number from 1, not "1.5"'],
  ['future: true\nversion: 2', 'a.yaml:2: this file has format version 2'],
])('refuses %j', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
