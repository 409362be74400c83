import * as grpc from '@grpc/grpc-js';
import { GrpcClient, ValidationError } from 'choreo-rehearsal';
import { issue } from '../transport/certificates';
import {
  answer,
  CATALOGUE,
  clientOf,
  deferred,
  framed,
  gather,
  grpcJsServer,
  rawServer,
} from './client-peers';

describe('options', () => {
  test('headers are metadata, in which bytes are bytes', async () => {
    const seen = deferred<grpc.Metadata>();
    const client = await clientOf(
      {
        GetProduct({ metadata }, done) {
          seen.resolve(metadata);
          done(null, {}, metadata);
        },
      },
      { auth: { bearer: 'abc' }, headers: { Tenant: 'a' } },
    );
    const reply = await client.with({ headers: { 'key-bin': Buffer.from([0, 255]) } }).exchange('GetProduct');

    expect((await seen.promise).getMap()).toEqual({
      authorization: 'Bearer abc',
      tenant: 'a',
      'key-bin': Buffer.from([0, 255]),
      traceparent: expect.stringMatching(/^00-/),
    });
    expect(reply.trailers).toMatchObject({ tenant: 'a', 'key-bin': 'AP8=' });
  });

  test.each(['gzip', 'deflate'] as const)('%s compresses each message', async (compress) => {
    const client = await clientOf({}, { compress });

    expect((await client.request('GetProduct', { id: 7 })).value).toMatchObject({ id: 7 });
    expect(client.trace.messages[0]?.raw[0]).toBe(1);
    expect(await gather(client.stream('Haggle', [{ cents: 1 }]))).toEqual([{ cents: 2 }]);
  });

  test('the server is told the deadline, and a stream has none unless it is given', async () => {
    const told: unknown[] = [];
    const { url } = await rawServer((stream, headers) => {
      told.push(headers['grpc-timeout']);
      answer(stream, framed());
    });
    const client = new GrpcClient(CATALOGUE, { endpoint: url });
    await client.request('GetProduct');
    await gather(client.stream('Watch'));
    await gather(client.with({ timeout: 9000 }).stream('Watch'));

    expect(told).toEqual(['30000m', undefined, '9000m']);
  });

  test('a deadline that the client notices first has the same code', async () => {
    const client = new GrpcClient(CATALOGUE, {
      endpoint: (await rawServer(() => undefined)).url,
      timeout: 20,
    });
    const expired = { code: 'DEADLINE_EXCEEDED', message: expect.stringContaining('within 20 ms') };

    await expect(client.request('GetProduct')).rejects.toMatchObject({ ...expired, name: 'GrpcError' });
    expect(await gather(client.stream('Watch'))).toMatchObject([{ ...expired, name: 'GrpcError' }]);
    await expect(client.exchange('Watch')).rejects.toMatchObject({ ...expired, name: 'TimeoutError' });
  });

  test('tls names the authority to trust', async () => {
    const authority = issue('authority');
    const { key, cert } = issue('localhost', authority);
    const pair = { private_key: Buffer.from(key), cert_chain: Buffer.from(cert) };
    const { port } = await grpcJsServer({}, { credentials: grpc.ServerCredentials.createSsl(null, [pair]) });
    const endpoint = `https://127.0.0.1:${port}`;
    const client = new GrpcClient(CATALOGUE, { endpoint, tls: { ca: authority.cert } });

    expect(await gather(client.stream('Haggle', { cents: 1 }))).toEqual([{ cents: 2 }]);
    await expect(new GrpcClient(CATALOGUE, { endpoint }).request('GetProduct')).rejects.toThrow(
      'is not trusted',
    );
  });

  test('validate: false sends what the contract forbids', async () => {
    const client = await clientOf();

    await expect(client.request('GetProduct', { id: 7, colour: 1 })).rejects.toBeInstanceOf(ValidationError);
    expect(
      (await client.with({ validate: false }).request('GetProduct', { id: 7, colour: 1 })).value,
    ).toMatchObject({ id: 7 });
  });

  test.each([
    [{ endpoint: 'localhost:50051' }, 'write "http://localhost:50051", or "https://localhost:50051" for TLS'],
    [{ endpoint: 'grpc://[::1]:50051' }, 'write "http://[::1]:50051"'],
    [{ endpoint: 'grpcs://localhost' }, 'write "https://localhost".'],
    [{ compress: 'br' }, 'gzip or deflate'],
    [{ http2: false }, 'always travels in HTTP/2'],
    [{ mtom: true }, 'mtom is for SOAP'],
    [{ port: 50051 }, 'A TCP port goes in the endpoint'],
    [{ cookies: true }, 'no cookies'],
  ])('%j is refused', (options, problem) => {
    expect(() => new GrpcClient(CATALOGUE, options as object)).toThrow(problem);
  });
});
