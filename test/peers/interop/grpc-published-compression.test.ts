import { status } from '@grpc/grpc-js';
import { payloadOf } from './grpc/calls';
import { flaggedCall } from './grpc/flagged-call';
import { SERVICE } from './grpc/scenarios';
import { useServer } from './grpc/stacks';
import { CONTRACTS, witnessWith } from './grpc/witness';

// grpc-go's interop client lacks these cases. Its server sees each message's flag, and grpcio's can set it.
const grpcGo = useServer('grpc-go');
const grpcio = useServer('grpcio');

const sending = (isCompressed: boolean, value: boolean, size: number, more = {}) => ({
  isCompressed,
  message: { expectCompressed: { value }, ...payloadOf(size), ...more },
});
const reply = (isCompressed: boolean, size: number) => ({ isCompressed, message: payloadOf(size) });
const REFUSED = 'INVALID_ARGUMENT "compressed: false"';

describe.each(CONTRACTS)('through an interceptor with %s', (_, contract) => {
  const { intercept, linesOf } = witnessWith(contract);

  test('client_compressed_unary', async () => {
    await using interceptor = await intercept(grpcGo);
    const call = (isCompressed: boolean, isExpected: boolean) =>
      flaggedCall(
        interceptor.url,
        `${SERVICE}/UnaryCall`,
        sending(isCompressed, isExpected, 271828, { responseSize: 314159 }),
      );

    expect(await call(false, true)).toEqual({ code: status.INVALID_ARGUMENT, replies: [] });
    for (const isCompressed of [true, false])
      expect(await call(isCompressed, isCompressed)).toMatchObject({
        code: status.OK,
        replies: [{ message: payloadOf(314159) }],
      });

    const endings = [`[] ${REFUSED}`, '[314159] OK', '[314159] OK'];
    expect(await linesOf(interceptor)).toEqual(
      endings.map((ending) => `TestService/UnaryCall [271828] ${ending}`),
    );
  });

  test('client_compressed_streaming', async () => {
    await using interceptor = await intercept(grpcGo);
    const call = (...requests) => flaggedCall(interceptor.url, `${SERVICE}/StreamingInputCall`, ...requests);

    expect(await call(sending(false, true, 27182))).toEqual({ code: status.INVALID_ARGUMENT, replies: [] });
    expect(await call(sending(true, true, 27182), sending(false, false, 45904))).toMatchObject({
      code: status.OK,
      replies: [{ message: { aggregatedPayloadSize: 73086 } }],
    });

    expect(await linesOf(interceptor)).toEqual([
      `TestService/StreamingInputCall [27182] [] ${REFUSED}`,
      'TestService/StreamingInputCall [27182,45904] [73086] OK',
    ]);
  });

  test('server_compressed_unary', async () => {
    await using interceptor = await intercept(grpcio);

    for (const value of [true, false]) {
      const message = { responseCompressed: { value }, responseSize: 314159, ...payloadOf(271828) };
      const outcome = await flaggedCall(interceptor.url, `${SERVICE}/UnaryCall`, {
        isCompressed: false,
        message,
      });
      expect(outcome).toMatchObject({ code: status.OK, replies: [reply(value, 314159)] });
    }

    expect(await linesOf(interceptor)).toEqual(Array(2).fill('TestService/UnaryCall [271828] [314159] OK'));
  });

  test('server_compressed_streaming', async () => {
    await using interceptor = await intercept(grpcio);
    const responseParameters = [
      { compressed: { value: true }, size: 31415 },
      { compressed: { value: false }, size: 92653 },
    ];

    const outcome = await flaggedCall(interceptor.url, `${SERVICE}/StreamingOutputCall`, {
      isCompressed: false,
      message: { responseParameters },
    });

    expect(outcome).toMatchObject({ code: status.OK, replies: [reply(true, 31415), reply(false, 92653)] });
    expect(await linesOf(interceptor)).toEqual(['TestService/StreamingOutputCall [0] [31415,92653] OK']);
  });
});
