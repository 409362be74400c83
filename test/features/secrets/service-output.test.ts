import { generateKeyPairSync } from 'node:crypto';
import { Broker, Choreography, Role, Service, type RSClient, type Run } from 'choreo-rehearsal';
import { failureOf } from '../../support/store-rig';

const SECRET = 'hush-7Qx9';
const KEY = String(
  generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' }),
);

/** Prints the text of each request's `x-say` header, which is in hex so that the trace cannot learn from it. */
const SAYER = `require('http').createServer((request, reply) => {
  console.log(Buffer.from(request.headers['x-say'] ?? '', 'hex').toString() + '\\nsaid');
  request.resume().on('end', () => request.url === '/die' ? process.exit(3) : reply.end());
}).listen(process.env.PORT, '127.0.0.1')`;

let broker: Broker;
let run: Run;
let live: string[] = [];
let count = 0;
let heard = (): void => undefined;

beforeAll(async () => {
  broker = await new Broker().start();
  const env = {
    STRIPE_SECRET: 'env-4Zk2',
    DATABASE_URL: 'postgres://ana:db-8Hn3@db/shop',
    MODE: 'plain-5Tr1',
  };
  run = await new Choreography({
    roles: [new Role('shop')],
    services: [new Service({ name: 'shop', command: [process.execPath, '-e', SAYER], env, ready: 'port' })],
    brokers: { events: { url: broker.url.replace('//', '//shop:mq-6Wp4@') } },
    trace: { redact: ['card.number'] },
  }).enact({ onOutput: (_, line) => (line === 'said' ? heard() : void live.push(line)) });
});
beforeEach(() => run.reset());
afterAll(async () => {
  await run.stop();
  await broker.stop();
});

/** What was passed on live, and the timeline's lines of output. */
async function say(text: string, body: object = {}): Promise<string[]> {
  live = [];
  const said = new Promise<void>((resolve) => (heard = resolve));
  await run
    .client<RSClient>('shop')
    .post('/', body, { headers: { 'x-say': Buffer.from(text).toString('hex') } });
  await said;
  const lines = [...run.timeline().matchAll(/ ms {2}shop \| (.*)/g)].map(([, line]) => line);
  return [live.join('\n'), lines.slice(0, -1).join('\n')];
}

test.each([
  ['console.log', "{\n  user: 'ana',\n  password: '§',\n  card: { number: '§' }\n}"],
  ['a long text of console.log', "{\n  token:\n    '§',\n  n: 1\n}"],
  ['a Map', "Map(1) { 'x-api-key' => '§' }"],
  ['Python', "{'user': 'ana', 'password': '§', 'token': b'§'} Login(pin='§')"],
  ["Python's headers", "[('X-Api-Key', '§'), ('Host', 'a')]"],
  ['Ruby', '{"password"=>"§", :token=>"§"}'],
  ['logfmt', 'level=info token=§ secret="§" user=ana'],
  ['Java', 'Login(user=ana, password=§, n=1) Card[cvv=§] {apiKey=§}'],
  ['Go', '{User:ana Password:§}'],
  ['YAML', 'db:\n  password: §\n  user: ana'],
  ['a header', 'Cookie: §'],
  ['a sentence', 'using API key: §'],
  ['a sentence without a colon', 'the token is §, with password §'],
  ['raw headers', "[\n  'Host',\n  'a',\n  'X-Api-Key',\n  '§'\n]"],
  ['a properties file', 'user=ana\ndb.password=§\nport=1'],
  ['a setting', '<input name="password" value="§"> {"name":"PIN","value":"§"}'],
  ['curl', 'curl -u ana:§ http://shop'],
  ['a command', 'psql --password § --user ana'],
  ['XML', '<login>\n  <password>\n    §\n  </password>\n  <user>ana</user>\n</login>'],
  ['JSON in JSON', '{"msg":"got {\\"password\\":\\"§\\"}"}'],
])('a secret that only the output names is hidden in %s', async (_, text) => {
  const shown = text.replaceAll('§', '[redacted]');
  // A value of its own each time, so that no test learns it from another.
  expect(await say(text.replaceAll('§', () => `hush${++count}`))).toEqual([shown, shown]);
});

test.each([
  [
    'an object over several lines',
    "{\n  credentials: {\n    a: 'hush',\n    b: [ 'hush' ]\n  },\n  after: 1\n}",
  ],
  ['a text in pieces', "{\n  secret: 'hush\\n' +\n    'hush',\n  after: 1\n}"],
  ['a phrase', 'Password: hush little baby\npassword=a"<& hush\nafter: 1'],
  ['a digest', 'got authorization: Digest username="a", response="hush"\nafter: 1'],
  ['a private key', `${KEY}after: 1`],
])('and so is %s', async (_, text) => {
  for (const shown of await say(text)) {
    expect(shown).not.toMatch(/hush|[\w+/]{40}/);
    expect(shown).toContain('after: 1');
  }
});

test("the secrets of messages, of the environment and of a broker's URL are hidden without their names", async () => {
  const shown = 'tried [redacted] and [redacted] with [redacted] [redacted] [redacted] in plain-5Tr1';
  const body = { password: SECRET, pin: 'tiger' };
  const text = `tried ${SECRET} and tiger with env-4Zk2 db-8Hn3 mq-6Wp4 in plain-5Tr1`;
  expect(await say(text, body)).toEqual([shown, shown]);
});

test('ordinary output is left as it is', async () => {
  const text = [
    `    at main (${process.cwd()}/token.js:3:14)`,
    "SyntaxError: Unexpected token: '}'",
    'password: must have 8 characters',
    'usage: login --user <name> --token <token>',
    'tokens=5 pass=true token=null author=ana',
  ].join('\n');
  expect(await say(text)).toEqual([text, text]);
});

test('the last words of a service that dies have no secret, nor the tail of a key', async () => {
  const headers = { 'x-say': Buffer.from(`${KEY}bad last-3Jv8`).toString('hex') };
  await run
    .client<RSClient>('shop')
    .post('/die', { jwt: 'last-3Jv8' }, { headers })
    .catch(() => undefined);
  const { stack } = await failureOf(run.trace.waitFor({ operation: 'GET /never' }, { timeout: 30_000 }));
  expect(stack).toContain('exited with code 3');
  expect(stack).toContain('bad [redacted]');
  expect(stack).not.toMatch(/last-3Jv8|[A-Za-z\d+/]{64}/);
});
