import { GrpcMock, loadContract, RSMock } from 'choreo-rehearsal';
import { CATALOGUE, stub } from './mock-callers';

describe('what a GrpcMock refuses where it is written', () => {
  const fault = () => stub().replyWithFault('ABORTED');

  test.each([
    ['GetProduct', () => stub().replyWith({ nmae: 'x' }), /nmae/],
    ['GetProduct', () => stub().replyWithStream({}), /has one reply, so it takes replyWith/],
    ['GetProduct', () => stub().replyWithFault('NOTFOUND'), /NOT_FOUND/],
    [
      'GetProduct',
      () =>
        stub()
          .replyWith(() => ({}))
          .withStatus(404),
      /HTTP status is 200/,
    ],
    [
      'GetProduct',
      () =>
        stub()
          .replyWith(() => ({}))
          .with({ compress: 'br' }),
      /gzip or deflate/,
    ],
    ['GetProduct', () => stub().withHeaders({ 'grpc-status': '5' }), /"grpc-status" is the protocol's own/],
    ['GetProduct', () => stub().withTrailers({ name: 'é' }), /printable ASCII/],
    ['GetProduct', () => stub().withTrailers({ 'key-bin': 'a b' }), /a Buffer or base64/],
    ['GetProduct', () => stub().fromQueue('q'), /EventMock/],
    ['Watch', () => stub().replyWithStream({ cents: 1 }, { cents: 'many' }), /cents/],
    ['Watch', () => stub().replyWithStream(fault(), {}), /A fault ends a gRPC stream/],
    ['Watch', () => stub().replyWithStream(fault()).keepOpen(), /A fault ends a gRPC stream/],
    ['Watch', () => stub().replyWithStream(stub().replyWith({}).withHeaders({ a: 'b' })), /In a gRPC stream/],
    ['Restock', () => stub().whenReceive({ id: 1 }), /takes a stream/],
  ])('%s, %#', async (method, wrong, complaint) => {
    const mock = new GrpcMock('catalogue', await loadContract(CATALOGUE));
    expect(() => mock.returnFor(method, wrong())).toThrow(complaint);
  });

  test('options that gRPC has no place for, and trailers elsewhere', () => {
    const build = (options: object) => () => new GrpcMock('catalogue', CATALOGUE, options);
    expect(build({ path: '/shop' })).toThrow('takes no path');
    expect(build({ cors: true })).toThrow('takes no cors');
    expect(build({ fallback: { passTo: 'http://127.0.0.1:1', http2: false } })).toThrow('needs HTTP/2');
    expect(() => new RSMock('shop').returnFor('GET /', stub().withTrailers({ a: 'b' }))).toThrow('GrpcMock');
  });
});
