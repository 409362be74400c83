import type * as Rehearsal from 'choreo-rehearsal';
import path from 'node:path';

const STORE = path.resolve(__dirname, '../../../docs/samples/store.wsdl');

afterEach(() => jest.useRealTimers());

test.each(['before', 'after'])(
  'with fake timers on %s the import, replies arrive and deadlines expire',
  async (when) => {
    jest.resetModules();
    if (when === 'before') jest.useFakeTimers();
    const { Interceptor, MockResponse, WSClient, WSMock } =
      jest.requireActual<typeof Rehearsal>('choreo-rehearsal');
    jest.useFakeTimers();

    await using mock = await new WSMock('store', STORE).start();
    mock.returnFor(
      'getPrice',
      new MockResponse()
        .whenReceive('milk')
        .withDelay(5)
        .replyWith(() => 1),
    );
    mock.returnFor('getPrice', new MockResponse().whenReceive('tea').neverReply());
    await using interceptor = await new Interceptor().intercept().to(mock.wsdlUrl);
    interceptor.on({}, { nth: 2 }).delay(5);
    await using client = new WSClient(interceptor.wsdlUrl, { compress: 'gzip' });

    for (let call = 0; call < 3; call++)
      expect((await client.request('getPrice', 'milk')).value).toEqual({ price: 1 });
    await interceptor.trace.settled({ quietFor: 5, timeout: 30_000 });
    await expect(client.with({ timeout: 10 }).request('getPrice', 'tea')).rejects.toThrow('within 10 ms');
    await expect(mock.trace.waitFor({ operation: 'order' }, { timeout: 10 })).rejects.toThrow('within 10 ms');
    expect(jest.getTimerCount()).toBe(0);
  },
);
