import { fileBytes, schemaOfFiles } from '../../../packages/formats/protobuf/src/schema/link-files';
import { SoapRig } from '../../support/soap-rig';
import { describedByProtoLoader, proto3, schemaOf, SCHEMAS } from './loading-rig';

const rig = new SoapRig();

test('files link in any order, with repeats, and without the well-known ones', async () => {
  const { registry } = await schemaOf(`${SCHEMAS}/tour/v1/third.proto`);
  const own = [...registry.files].filter(({ name }) => !name.startsWith('google/'));
  const linked = schemaOfFiles([...own, ...own].map(fileBytes).reverse(), ['tour.v1.Third'], 'there');
  expect(linked.services.map(({ typeName }) => typeName)).toEqual(['tour.v1.Third']);
  for (const { proto } of own) expect(linked.registry.getFile(proto.name)?.proto).toEqual(proto);
});

test("proto-loader's descriptors are mended", () => {
  const files = describedByProtoLoader(`${SCHEMAS}/tangle/shop.proto`, 'shop.v1.Order');
  const { registry, services } = schemaOfFiles(files, ['shop.v1.Shop'], 'there');
  const [count, item, shelf, free] = services[0]?.methods[0]?.input.fields ?? [];
  expect([count?.proto.proto3Optional, count?.oneof, shelf?.oneof?.name]).toEqual([true, undefined, 'pick']);
  expect([item?.fieldKind, item?.proto.typeName, item?.message?.typeName]).toEqual([
    'map',
    '.shop.v1.Order.ItemEntry',
    'shop.v1.Item',
  ]);
  expect(free?.message?.fields[0]?.name).toBe('null_value');
  expect(shelf?.message?.fields.map(({ name }) => name)).toEqual(['price', 'size']);
  expect(shelf?.message?.file.proto.syntax).toBe('');
  expect(shelf?.message?.file.dependencies).toEqual([registry.getMessage('shop.v1.Price')?.file]);
});

test('what cannot be linked names the server', () => {
  const message = (own: string, other: string): string =>
    proto3(`package ${own}; import "${other}.proto"; message M { ${other}.M m = 1; }`);
  const files = describedByProtoLoader(
    rig.files({ 'a.proto': message('a', 'b'), 'b.proto': message('b', 'a') }),
    'a.M',
  );
  expect(() => schemaOfFiles(files, [], 'there')).toThrow('there: has files whose types need each other');
  expect(() => schemaOfFiles(files.slice(0, 1), [], 'there')).toThrow(
    'there: in a.proto, there is no message',
  );
  expect(() => schemaOfFiles([], ['a.S'], 'there')).toThrow(
    'lists the service a.S, but does not describe it',
  );
  expect(() => schemaOfFiles([Buffer.of(10, 9)], [], 'there')).toThrow('cut or damaged');
});
