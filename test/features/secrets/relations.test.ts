import { equality, MockResponse, relation, RSClient, RSMock, type Item } from 'choreo-rehearsal';

const SECRET = 'hush-7Qx9';

test('a relation that observes nothing still hides what its client was given', async () => {
  await using mock = await new RSMock('login').start();
  mock.returnFor(
    'POST /',
    new MockResponse().replyWith(({ value }: Item) => ({ token: SECRET + JSON.stringify(value).length })),
  );
  await using client = new RSClient({ endpoint: mock.url });

  const { message } = await relation({
    name: 'same token',
    source: ['ana'],
    run: async (user) => (await client.post('/', { user })).body.getChild('token').getContent(),
    followUp: (user) => `${user}!`,
    expect: equality(),
  }).check();
  expect(message).toMatch(/is violated.*\[redacted\]/s);
  expect(message).not.toContain(SECRET);
});
