import { ApiVersions, bareRequest, Fetch, frames, Metadata, Produce, useScripts } from './scripted-cluster';

const { call, tapped } = useScripts();
const VERSION_0 = { key: ApiVersions.key, version: 0, correlationId: 7, clientId: null };

test('a service is offered what we can follow, and all that we need not read', async () => {
  const { kafka, shop } = await tapped();
  kafka.apis[Metadata.key] = { key: Metadata.key, oldest: 2, newest: 5 };
  kafka.apis[10] = { key: 10, oldest: 29, newest: 30 };

  const { apis } = await shop.ask(ApiVersions);

  const rangeOf = (wanted: number): number[] | undefined =>
    apis.filter(({ key }) => key === wanted).map(({ oldest, newest }) => [oldest, newest])[0];
  expect(rangeOf(Produce.key)).toEqual([0, 12]);
  expect(rangeOf(Fetch.key)).toEqual([4, 12]);
  expect(rangeOf(Metadata.key)).toEqual([2, 5]);
  expect(rangeOf(99)).toEqual([0, 30]);
  expect([10, 76, 78, 79, 88].map(rangeOf)).toEqual(Array(5).fill(undefined));
});

test.each([
  ['Produce in version 13, but only 3 to 12', bareRequest(0, 13)],
  ['Produce in version 2, but only 3 to 12', bareRequest(0, 2)],
  ['Fetch in version 16', bareRequest(1, 16)],
  ['ShareFetch, which was not offered', bareRequest(78, 1)],
  ['StreamsGroupHeartbeat, which was not offered', bareRequest(88, 0)],
])('%s: it closes that connection, and never reaches the broker', async (complaint, request) => {
  const { kafka, broker, url, shop } = await tapped();
  const heard: Buffer[] = [];
  kafka.script = (frame) => void heard.push(frame);

  await expect(shop.send(request)).rejects.toThrow('closed');

  expect(await call(url).whoAnswers()).toBe(1);
  expect(heard).not.toContainEqual(request);
  expect(() => broker.verify()).toThrow(
    `The connection of shop to the broker was closed. It sent ${complaint}`,
  );
});

test('a client that is newer than we are is told in which version to ask', async () => {
  const { broker, shop } = await tapped();

  const response = await shop.send(bareRequest(ApiVersions.key, 9, 'whatever version 9 may hold'));

  expect(frames.readResponse(ApiVersions, VERSION_0, response)).toMatchObject({
    errorCode: 35,
    apis: [{ key: 18, oldest: 0, newest: 4 }],
  });
  expect(await shop.ask(ApiVersions)).toMatchObject({ errorCode: 0 });
  broker.verify();
});

test('a client that is newer than the broker hears that from the broker', async () => {
  const { kafka, broker, shop } = await tapped();
  const refusal = frames.writeResponse(ApiVersions, VERSION_0, {
    errorCode: 35,
    apis: [{ key: 18, newest: 2 }],
  });
  kafka.script = (_frame, socket) => socket.write(refusal) || true;

  expect(await shop.send(frames.writeRequest(ApiVersions, { ...VERSION_0, version: 4 }, {}))).toEqual(
    refusal,
  );
  broker.verify();
});
