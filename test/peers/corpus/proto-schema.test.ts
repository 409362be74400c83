import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createFileRegistry, fromBinary, toJson, type DescFile } from '@bufbuild/protobuf';
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { FileDescriptorProtoSchema, FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import { loadContract } from 'choreo-rehearsal';
import { builtInSchema } from '../../../packages/formats/protobuf/src/schema/built-in';
import { fileBytes, schemaOfFiles } from '../../../packages/formats/protobuf/src/schema/link-files';
import type { ProtoSchema } from '../../../packages/formats/protobuf/src/schema/proto-schema';
import { describedByProtoLoader, schemaOf, SCHEMAS } from '../../features/grpc/loading-rig';
import { run, scratchFolder } from '../interop/programs';
import { inCorpus } from './manifest';

const TOOLS = path.resolve('.rehearsal/grpc/bin');
const folder = scratchFolder();
let made = 0;

const cases = [inCorpus('proto'), SCHEMAS].flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter(
      (name) => name.endsWith('.proto') && /^service /m.test(readFileSync(path.join(root, name), 'utf8')),
    )
    .map((name) => ({ name, root, file: path.join(root, name) })),
);

/** Gives the file with protoc's descriptor set. */
async function protoc(root: string, file: string, ...flags: string[]): Promise<string> {
  const set = path.join(folder, `${made++}.pb`);
  await run(path.join(TOOLS, 'python'), '-m', 'grpc_tools.protoc', `-I${root}`, `-o${set}`, ...flags, file);
  return set;
}

function ownFiles(files: Iterable<DescFile>): DescFile[] {
  return [...files].filter(({ name }) => !name.startsWith('google/protobuf/'));
}

test('the corpus has services', () => {
  expect(cases.filter(({ root }) => root !== SCHEMAS).length).toBeGreaterThanOrEqual(5);
});

describe.each(cases)('$name', ({ root, file }) => {
  test('has the descriptors that protoc makes', async () => {
    const set = await protoc(root, file, '--include_imports', '--retain_options');
    const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(set)));
    const described = (one: DescFile): object => ({
      ...(toJson(FileDescriptorProtoSchema, fromBinary(FileDescriptorProtoSchema, fileBytes(one)), {
        registry,
      }) as object),
      // Nothing tells us the root of the first file.
      name: path.basename(one.proto.name),
    });
    const ours = (await schemaOf(file)).registry;
    expect(ownFiles(ours.files).map(described)).toEqual(ownFiles(registry.files).map(described));
  });

  test.each([{ flags: ['--include_imports'] }, { flags: [] }])(
    "is the same contract as protoc's set with $flags",
    async ({ flags }) => {
      const set = await protoc(root, file, '--include_source_info', ...flags);
      const [text, compiled] = [await loadContract(file), await loadContract(set, { importPaths: [root] })];
      for (const operation of text.operations) {
        const other = compiled.operation(operation.name);
        expect(other.documentation).toBe(operation.documentation);
        expect(other.sample('response', { seed: 1 })).toEqual(operation.sample('response', { seed: 1 }));
      }
    },
  );
});

describe('grpcurl links what we would serve', () => {
  async function describedBy({ registry }: ProtoSchema, symbol: string): Promise<string> {
    const set = path.join(folder, `${made++}.protoset`);
    const writer = new BinaryWriter();
    for (const one of registry.files) writer.tag(1, WireType.LengthDelimited).bytes(fileBytes(one));
    writeFileSync(set, writer.finish());
    return run(path.join(TOOLS, 'grpcurl'), '-protoset', set, 'describe', symbol);
  }

  test('with custom options, and so with descriptor.proto', async () => {
    expect(
      await describedBy(await schemaOf(path.join(SCHEMAS, 'tour/v1/third.proto')), 'tour.v1.Third.One'),
    ).toContain('/v1/{name=*}');
  });

  test("from proto-loader's descriptors", async () => {
    const files = describedByProtoLoader(path.join(SCHEMAS, 'tangle/shop.proto'), 'shop.v1.Order');
    const described = await describedBy(schemaOfFiles(files, [], 'there'), 'shop.v1.Order');
    expect(described).toContain('map<string, .shop.v1.Item> item = 2;');
    expect(described).toContain('optional int32 count = 1;');
  });

  test('with an import that is not at hand', async () => {
    const file = path.join(folder, 'bare.proto');
    writeFileSync(
      file,
      `syntax = "proto3"; import "google/api/annotations.proto"; import public "google/rpc/status.proto";
      service Bare { rpc Get(google.rpc.Status) returns (google.rpc.Status) { option (google.api.http).get = "/"; } }`,
    );
    expect(await describedBy(await schemaOf(file), 'Bare')).toContain('rpc Get ( .google.rpc.Status )');
  });
});

test.each(['grpc/health/v1/health.proto', 'grpc/reflection/v1/reflection.proto'])(
  'the built-in %s has the published types',
  async (name) => {
    const published = (await schemaOf(inCorpus(`proto/${name}`))).registry.getFile(name)?.proto;
    const builtIn = builtInSchema().registry.getFile(name)?.proto;
    expect(builtIn?.messageType).toEqual(published?.messageType);
    expect(builtIn?.service).toEqual(published?.service);
  },
);
