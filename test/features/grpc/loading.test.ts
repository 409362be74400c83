import { readFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { create, toBinary } from '@bufbuild/protobuf';
import { FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import { isContractFile } from '@rehearsal/contracts';
import { loadContract, type ContractOptions } from 'choreo-rehearsal';
import { LIBRARY, SoapRig } from '../../support/soap-rig';
import { proto3, schemaOf, SCHEMAS, serviceOf } from './loading-rig';

const rig = new SoapRig();
const ITEM = proto3('package shop;', 'message Item { string name = 1; }');
const importing = (...names: string[]): string =>
  proto3('package shop;', ...names.map((name) => `import "${name}";`), serviceOf('Item'));

async function fieldsOf(source: string, options?: ContractOptions): Promise<string[] | undefined> {
  return (await schemaOf(source, options)).services[0]?.methods[0]?.input.fields.map(({ name }) => name);
}

async function operationsOf(source: string): Promise<string[]> {
  return (await loadContract(source)).operations.map(({ name }) => name);
}

describe('the language', () => {
  test.each([
    ['second', 'Second/Keep', { id: 1, line: [{ inner: { old: { id: 2 } } }] }, {}, 'id'],
    ['third', 'Third/One', { count: 0, free_form: { a: [1] } }, { count: 'x' }, 'count'],
    ['edition-2023', 'Fourth/Keep', { needed: '', shut: 'SHUT_ONE' }, { plain: 1 }, 'needed'],
    ['edition-2024', 'Fifth/Keep', { export: 1 }, { side: 'LEFT' }, 'side'],
  ])('%s.proto loads', async (name, method, valid, invalid, place) => {
    const operation = (await loadContract(path.join(SCHEMAS, `tour/v1/${name}.proto`))).operation(method);
    expect(operation.validate('request', valid)).toEqual([]);
    expect(operation.validate('request', invalid)).toMatchObject([{ path: place }]);
  });

  test('a comment above or beside a method is its documentation', async () => {
    const text = proto3(
      'message M {} service S {',
      '// Not this one.\n\n// Above,\n// in two lines.\nrpc A(M) returns (M); // Nor this.',
      'rpc B(M) returns (M); // Beside.',
      'rpc C(M) returns (M);',
      '/**\n * A block.\n */ rpc D(M) returns (M) {} }',
    );
    const { operations } = await loadContract(rig.files({ 's.proto': text }));
    expect(operations.map((one) => one.documentation)).toEqual([
      'Above,\nin two lines.',
      'Beside.',
      undefined,
      'A block.',
    ]);
  });

  const text = `// swagger: "2.0", é\n${ITEM}\n\t${serviceOf('Item')} // The end`;
  test.each([
    ['a byte order mark and CRLF', Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
    ['CR', Buffer.from(text.replaceAll('\n', '\r'))],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ])('a file with %s is known by its content', async (_, bytes) => {
    expect(await fieldsOf(rig.files({ contract: bytes }))).toEqual(['name']);
  });
});

describe('imports', () => {
  test("are found from the file's folder upwards, and first in importPaths", async () => {
    const file = rig.files({
      'api/shop/v1/shop.proto': importing('shop/item.proto'),
      'api/shop/item.proto': ITEM,
      'vendor/shop/item.proto': ITEM.replace('name', 'title'),
    });
    expect(await fieldsOf(file)).toEqual(['name']);
    expect(await fieldsOf(file, { importPaths: [path.join(file, '../../../../vendor')] })).toEqual(['title']);
  });

  test('one file may be reached under several names, and two files under one', async () => {
    const file = rig.files({
      'a/shop.proto': importing('item.proto', 'a/item.proto', './item.proto', '../b/other.proto'),
      'a/item.proto': ITEM,
      'b/other.proto': proto3('import "item.proto";', 'message Other { Part part = 1; }'),
      'b/item.proto': proto3('message Part {}'),
    });
    const { registry } = await schemaOf(file);
    expect(
      Object.fromEntries([...registry.files].map(({ proto }) => [proto.name, proto.dependency])),
    ).toEqual({
      'shop.proto': ['item.proto', 'other.proto'],
      'item.proto': [],
      'other.proto': ['b/item.proto'],
      'b/item.proto': [],
    });
  });

  test('a file that imports its own name means the one above', async () => {
    expect(
      await fieldsOf(rig.files({ 'v2/item.proto': importing('item.proto'), 'item.proto': ITEM })),
    ).toEqual(['name']);
  });

  test('one that is missing is left out if only options need it', async () => {
    const text = proto3(
      'import "validate/validate.proto"; import public "google/rpc/status.proto";',
      'message M { google.rpc.Status status = 1 [(validate.rules).message = { required: true }]; }',
      serviceOf('M'),
    );
    const { services } = await schemaOf(rig.files({ 's.proto': text }));
    expect(services[0]?.file.proto).toMatchObject({
      dependency: ['google/rpc/status.proto'],
      publicDependency: [0],
    });
  });

  test('one that is missing and needed says where it was looked for', async () => {
    const file = rig.files({ 'a/shop.proto': importing('validate.proto', 'types/item.proto') });
    await expect(loadContract(file)).rejects.toThrow(
      `${file}:5: there is no message "Item". It may be in "types/item.proto", which is imported on line 4 but is in none of: ${path.dirname(file)}, ${path.join(file, '../..')}, `,
    );
  });

  test('a type that is imported only by way of another file gets an import of its own', async () => {
    const file = rig.files({
      's.proto': importing('b.proto'),
      'b.proto': proto3('import "c.proto";'),
      'c.proto': ITEM,
    });
    expect((await schemaOf(file)).services[0]?.file.proto.dependency).toEqual(['b.proto', 'c.proto']);
  });
});

describe('at a URL', () => {
  function serve(files: Readonly<Record<string, string | number>>): Promise<string> {
    return rig.listen(
      http.createServer(({ url = '' }, response) => {
        const found = files[url] ?? 404;
        if (typeof found === 'number') response.writeHead(found).end();
        else response.end(found);
      }),
    );
  }

  test('imports are looked for upwards, and only those that count are limited', async () => {
    const url = await serve({
      '/a/b/s.proto': importing('t/item.proto', 'gone.proto'),
      '/t/item.proto': ITEM,
    });
    expect(await fieldsOf(`${url}/a/b/s.proto#Shop`, { limits: { maxImports: 2 } })).toEqual(['name']);
    await expect(loadContract(`${url}/a/b/s.proto`, { limits: { maxImports: 1 } })).rejects.toThrow(
      'maxImports',
    );
  });

  test("a server's failure is not taken for a missing file", async () => {
    const url = await serve({
      '/a/s.proto': importing('item.proto'),
      '/a/item.proto': 500,
      '/item.proto': ITEM,
    });
    await expect(loadContract(`${url}/a/s.proto`)).rejects.toThrow(
      /s\.proto:3: cannot import "item.proto".*HTTP 500/,
    );
  });

  test('it reads local files only below importPaths', async () => {
    const outside = rig.files({ 'item.proto': ITEM, 'given/inner.proto': ITEM });
    const importPaths = [path.join(outside, '../given')];
    const url = await serve({
      '/good.proto': importing('inner.proto'),
      '/climbs.proto': importing('../item.proto'),
      '/absolute.proto': importing(outside.replaceAll('\\', '/')),
      '/mapped.proto': importing('item.proto'),
    });
    expect(await fieldsOf(`${url}/good.proto`, { importPaths })).toEqual(['name']);
    for (const name of ['climbs', 'absolute'])
      await expect(loadContract(`${url}/${name}.proto`, { importPaths })).rejects.toThrow(
        'no message "Item"',
      );
    const local = rig.files({ 's.proto': proto3('import "far.proto";'), 'item.proto': ITEM });
    const importMap = { 'far.proto': `${url}/mapped.proto` };
    await expect(loadContract(local, { importMap, allowImportsFrom: [url] })).rejects.toThrow(
      'no message "Item"',
    );
  });

  test('another origin needs leave', async () => {
    const other = await serve({ '/item.proto': ITEM });
    const url = await serve({
      '/s.proto': importing(`${other}/item.proto`),
      '/t.proto': importing('item.proto'),
    });
    await expect(loadContract(`${url}/s.proto`)).rejects.toThrow('allowImportsFrom');
    expect(await fieldsOf(`${url}/t.proto`, { importPaths: [other] })).toEqual(['name']);
  });
});

describe('services', () => {
  const two = [ITEM, serviceOf('Item', 'Cart'), serviceOf('Item', 'Till')].join('\n');

  test('a fragment chooses one, and stays in the source', async () => {
    const file = rig.files({ 'C#/shop.proto': two });
    expect(await operationsOf(file)).toEqual(['Cart/Get', 'Till/Get']);
    expect(await operationsOf(`${file}#shop.Till`)).toEqual(['Till/Get']);
    expect((await loadContract(`${file}#Cart`)).source).toBe(`${file}#Cart`);
    await expect(loadContract(`${file}#Kart`)).rejects.toThrow('has no service "Kart". Did you mean "Cart"?');
  });

  test('a file with # in its name opens', async () => {
    const file = rig.files({ 'shop#Cart': two, shop: ITEM });
    expect(await operationsOf(file)).toHaveLength(2);
    expect(await operationsOf(`${file}#Till`)).toEqual(['Till/Get']);
  });

  test('another format refuses a fragment', async () => {
    await expect(loadContract(`${LIBRARY}#Library`)).rejects.toThrow(
      'has no parts that "#Library" could name',
    );
  });

  test('those of an import are offered only if it is public and the file has none', async () => {
    const load = (text: string) => operationsOf(rig.files({ 's.proto': text, 'two.proto': two }));
    expect(await load(importing('two.proto'))).toEqual(['Shop/Get']);
    expect(await load(proto3('import public "two.proto";'))).toEqual(['Cart/Get', 'Till/Get']);
    await expect(load(proto3('import "two.proto";'))).rejects.toThrow('declares no service');
  });

  test('only a file with one is found in a folder', async () => {
    expect(await isContractFile(rig.files({ 'a.proto': two }))).toBe(true);
    expect(await isContractFile(rig.files({ 'a.proto': `${ITEM} // ${serviceOf('Item')}` }))).toBe(false);
    expect(await isContractFile(rig.files({ 'a.pb': readFileSync(LIBRARY) }))).toBe(false);
  });
});

describe('a descriptor set', () => {
  async function setOf(...names: string[]): Promise<Buffer> {
    const { registry } = await schemaOf(
      rig.files({ 's.proto': importing('item.proto'), 'item.proto': ITEM }),
    );
    const file = names.flatMap((name) => registry.getFile(name)?.proto ?? []);
    return Buffer.from(toBinary(FileDescriptorSetSchema, create(FileDescriptorSetSchema, { file })));
  }

  test('is known by its content, in any order', async () => {
    const bytes = await setOf('s.proto', 'item.proto');
    expect(await fieldsOf(rig.files({ contract: bytes }))).toEqual(['name']);
    expect(await isContractFile(rig.files({ 'a.pb': bytes }))).toBe(true);
    expect(await isContractFile(rig.files({ 'a.pb': await setOf('item.proto') }))).toBe(false);
  });

  test('without its imports takes them from files', async () => {
    const bytes = await setOf('s.proto');
    expect(await fieldsOf(rig.files({ 's.pb': bytes, 'item.proto': ITEM }))).toEqual(['name']);
    await expect(loadContract(rig.files({ 's.pb': bytes }))).rejects.toThrow(
      'in s.proto, there is no message ".shop.Item". It may be in "item.proto"',
    );
  });

  test('that is cut says so', async () => {
    const bytes = (await setOf('item.proto', 's.proto')).subarray(0, -9);
    await expect(loadContract(rig.files({ 's.pb': bytes }))).rejects.toThrow('cut or damaged');
  });
});
