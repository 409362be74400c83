import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt';
import * as grpc from '@grpc/grpc-js';
import { fromJSON } from '@grpc/proto-loader';
import { GrpcClient, loadContract } from 'choreo-rehearsal';
import { parse } from 'protobufjs';
import { afterTest, grpcJsServer } from './client-peers';

const INT64 = 3;
const idOnly = (name: string) => ({ name, field: [{ name: 'id', number: 1, type: INT64, label: 1 }] });
const service = (name: string) => ({
  name,
  method: [{ name: 'GetProduct', inputType: '.ids.Id', outputType: '.ids.Id' }],
});
const FILES: Record<string, MessageInitShape<typeof FileDescriptorProtoSchema>> = {
  'shop.proto': {
    package: 'shop',
    dependency: ['all.proto'],
    service: [service('Catalogue'), service('Archive')],
  },
  'all.proto': { dependency: ['ids.proto'], publicDependency: [0] },
  'ids.proto': { package: 'ids', messageType: [idOnly('Id')] },
};

interface Question {
  list?: string;
  name?: string;
  symbol?: string;
}

function answerTo({ list, name = 'shop.proto' }: Question, listed: readonly string[]): object {
  if (list !== undefined) return { list: { services: listed.map((one) => ({ name: one })) } };
  const file = create(FileDescriptorProtoSchema, { ...FILES[name], name, syntax: 'proto3' });
  return { found: { files: [toBinary(FileDescriptorProtoSchema, file)] } };
}

/** A grpc-js server whose reflection gives one file at a time, to those who have the token if there is one. */
async function reflecting({ version = 'v1', token = '', more = [] as string[] } = {}): Promise<string> {
  const { root } = parse(`syntax = "proto3"; package grpc.reflection.${version};
    service ServerReflection { rpc ServerReflectionInfo(stream Question) returns (stream Answer); }
    message Question { oneof about { string name = 3; string symbol = 4; string list = 7; } }
    message Answer { Found found = 4; List list = 6; }
    message Found { repeated bytes files = 1; }
    message List { repeated Named services = 1; }
    message Named { string name = 1; }`);
  const name = `grpc.reflection.${version}.ServerReflection`;
  const { url, server } = await grpcJsServer();
  const listed = ['grpc.health.v1.Health', name, 'shop.Catalogue', 'shop.Archive', ...more];
  server.addService(fromJSON(root.toJSON())[name] as grpc.ServiceDefinition, {
    ServerReflectionInfo(call: grpc.ServerDuplexStream<Question, object>) {
      if (token && call.metadata.get('authorization')[0] !== `Bearer ${token}`)
        return void call.emit('error', { code: grpc.status.UNAUTHENTICATED });
      call
        .on('data', (question: Question) => call.write(answerTo(question, listed)))
        .on('end', () => call.end());
    },
  });
  return url;
}

async function namesAt(source: string): Promise<string[]> {
  return (await loadContract(source)).operations.map(({ name }) => name);
}

test.each(['v1', 'v1alpha'])("a server's address is its contract, by reflection %s", async (version) => {
  const url = await reflecting({ version });
  await using client = new GrpcClient(url);

  expect(await namesAt(url)).toEqual(['Catalogue/GetProduct', 'Archive/GetProduct']);
  expect((await client.request('Catalogue/GetProduct', { id: 7 })).value).toMatchObject({ id: 7 });
  expect(client.trace.messages).toHaveLength(2);
});

test('#Service chooses one, even if another cannot be described', async () => {
  const url = await reflecting({ more: ['shop.Ghost'] });
  await using client = new GrpcClient(await loadContract(`${url}#Catalogue`));

  expect((await client.request('GetProduct', { id: 7 })).value).toMatchObject({ id: 7 });
  await expect(loadContract(`${url}#Catalog`)).rejects.toThrow('Did you mean "Catalogue"?');
  await expect(loadContract(url)).rejects.toThrow('lists the service shop.Ghost, but does not describe it');
});

test('credentials and limits hold for reflection too', async () => {
  const url = await reflecting({ token: 'abc' });
  const auth = { bearer: 'abc' };

  await expect(loadContract(url)).rejects.toThrow(/answered UNAUTHENTICATED.*Give credentials/);
  expect((await new GrpcClient(url, { auth }).contract()).name).toBe('shop');
  await expect(loadContract(url, { auth, limits: { maxImports: 1 } })).rejects.toThrow(
    'Raise limits.maxImports',
  );
});

test('a server without reflection is told apart from one that is not gRPC', async () => {
  const { url } = await grpcJsServer();

  await expect(loadContract(url)).rejects.toThrow('speaks gRPC, but has no reflection');
  await expect(new GrpcClient(url).request('GetProduct')).rejects.toThrow(
    'speaks gRPC, but has no reflection',
  );
  expect(() => new GrpcClient(new URL(url).host)).toThrow(`write "${url}"`);
});

test('a document at a bare address is still read, and its absence still named', async () => {
  let status = 200;
  const document = JSON.stringify({ openapi: '3.0.0', info: { title: 'Notes', version: '1' }, paths: {} });
  const server = http.createServer((_request, response) => response.writeHead(status).end(document));
  afterTest(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  expect((await loadContract(url)).name).toBe('Notes');
  status = 404;
  await expect(loadContract(url)).rejects.toThrow('the server answered HTTP 404 instead of the contract');
  await expect(new GrpcClient(url).contract()).rejects.toThrow(
    'did not answer in HTTP/2, as a gRPC server does',
  );
});
