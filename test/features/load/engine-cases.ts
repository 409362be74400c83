import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { RSClient, type LoadResult, type RequestLoadOptions } from 'choreo-rehearsal';
import { envelope, type Canned } from '../../support/soap-rig';
import { priceReply, type StoreRig } from '../../support/store-rig';

/** Ten sends, none of which a busy machine can cause to be dropped. */
export const BRIEF = { duration: 100, warmUp: 0, dropAfter: 60_000 };
export const RATE = 100;

const FAULT = envelope('<e:Fault><faultcode>e:Server</faultcode><faultstring>Closed</faultstring></e:Fault>');

/** What every load engine must do. */
export function engineCases(rig: StoreRig, engine: RequestLoadOptions): void {
  const brief = { ...BRIEF, ...engine };

  test('it cycles through the inputs, and leaves the warm-up out of the result', async () => {
    const store = await rig.soapServer();
    const options = { ...brief, warmUp: 50, cycle: true };
    const result = await rig
      .client(store)
      .multipleRequest('getPrice', ['milk', { name: 'milk' }, 'chá <&>'], RATE, options);

    expect(store.calls).toHaveLength(15);
    expect(store.calls.filter((call) => JSON.stringify(call) === '{"name":"chá <&>"}')).toHaveLength(5);
    expect(result).toMatchObject({
      rate: RATE,
      planned: 10,
      succeeded: 6,
      failed: 4,
      dropped: 0,
      errorRate: 0.4,
    });
    expect(result.errors).toEqual([{ message: 'SOAP fault: Not sold here', count: 4 }]);
    expect([...result]).toHaveLength(6);
  });

  test.each<[string, Canned, RegExp]>([
    ['a fault with status 200', { body: FAULT }, /^SOAP fault: Closed$/],
    ['an error page', { status: 503, body: 'Busy' }, /^HTTP 503$/],
    ['a login page', { body: '<html></html>' }, /not a SOAP envelope/],
    ['an empty reply', {}, /not a SOAP envelope/],
  ])('%s is a failure, not a fast reply', async (_, reply, message) => {
    const result = await rig
      .client(await rig.partner(reply))
      .multipleRequest('getPrice', 'milk', RATE, brief);

    expect(result).toMatchObject({ failed: 10, latencies: [], mean: NaN, throughput: 0 });
    expect(result.errors[0]?.message).toMatch(message);
  });

  test('so are a refused connection and a timeout', async () => {
    const refused = await rig
      .client(await rig.closedServer())
      .multipleRequest('getPrice', 'milk', RATE, brief);
    const silent = await rig
      .client(await rig.silentServer())
      .multipleRequest('getPrice', 'milk', RATE, { ...brief, timeout: 50 });

    expect([refused.failed, silent.failed]).toEqual([10, 10]);
    expect(String(refused)).toMatch(/10 × .*refused/);
    expect(String(silent)).toMatch(/timeout/);
  });

  test('it goes on sending while nothing is answered', async () => {
    const waiting: http.ServerResponse[] = [];
    const url = await rig.listen(
      http.createServer((_, response) => {
        if (waiting.push(response) === 10) for (const held of waiting) held.end(priceReply());
      }),
    );
    const result = await rig.client({ url }).multipleRequest('getPrice', 'milk', RATE, brief);

    expect(result.succeeded).toBe(10);
    expect(result.latencies[0]).toBeGreaterThan(85);
  });

  test('at 50 a second, a stall of 2 s counts from the planned send time, and late and dropped sends are reported', async () => {
    async function loadOfStallingService(dropAfter: number): Promise<LoadResult> {
      let stall: Promise<void> | undefined;
      const url = await rig.listen(
        http.createServer(
          (_, response) => void (stall ??= sleep(2000)).then(() => response.end(priceReply())),
        ),
      );
      const options = { ...engine, duration: 1000, warmUp: 0, maxInFlight: 1, dropAfter };
      return await rig.client({ url }).multipleRequest('getPrice', 'milk', 50, options);
    }
    const [patient, hasty] = await Promise.all([loadOfStallingService(60_000), loadOfStallingService(1000)]);

    // All but the first are answered at once, yet each was due before the stall ended.
    expect(patient.latencies.filter((latency, index) => latency > 1990 - 20 * index)).toHaveLength(50);
    expect(patient.late).toBeGreaterThanOrEqual(49);
    expect(hasty).toMatchObject({ planned: 50, succeeded: 1, dropped: 49, errorRate: 0.98 });
  });

  test('a REST client sends its path, query, body and credentials', async () => {
    const { url, seen } = await rig.partner({ status: 402 });
    const client = new RSClient('examples/future-market/contracts/bank.yaml', {
      endpoint: `${url}/v1?tenant=a`,
      auth: { bearer: 'secret' },
    });
    const body = { orderId: 'o1', account: 'a', amount: 2.5 };
    const declined = await client.multipleRequest('pay', { body }, RATE, brief);
    const expected = await client.multipleRequest('pay', { body }, RATE, { ...brief, okStatuses: [402] });

    expect([declined.failed, expected.succeeded]).toEqual([10, 10]);
    expect(seen[0]).toMatchObject({
      url: '/v1/payments?tenant=a',
      headers: { authorization: 'Bearer secret' },
    });
    expect(JSON.parse(String(seen[0]?.body))).toEqual(body);
  });

  test.each([
    [true, 10],
    [0.3, 3],
    [false, 0],
  ])('with record: %s, an interceptor keeps %i of 10 conversations', async (record, kept) => {
    const store = await rig.soapServer();
    const interceptor = await rig.interceptor(store);
    await rig.client(interceptor).multipleRequest('getPrice', 'milk', RATE, { ...brief, record });

    expect(store.calls).toHaveLength(10);
    expect(interceptor.trace.conversations()).toHaveLength(kept);
  });

  test('Poisson arrivals follow their seed', async () => {
    const client = rig.client(await rig.partner({ body: priceReply() }));
    const counts = [];
    for (const seed of [1, 1, 2]) {
      counts.push(
        (await client.multipleRequest('getPrice', 'milk', 500, { ...brief, arrivals: 'poisson', seed }))
          .succeeded,
      );
    }

    expect(counts[1]).toBe(counts[0]);
    expect(counts[2]).not.toBe(counts[0]);
  });

  test('a signal ends the load', async () => {
    const server = await rig.silentServer();
    const controller = new AbortController();
    const load = rig
      .client(server)
      .multipleRequest('getPrice', 'milk', 5, { ...engine, duration: 50_000, signal: controller.signal });
    await server.next();
    controller.abort(new Error('Enough.'));

    await expect(load).rejects.toThrow('Enough.');
  });
}
