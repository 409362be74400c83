import { createHash, generateKeyPairSync } from 'node:crypto';
import { Item, MockResponse, UsageError, WSClient, WSMock, type WsSecurity } from 'choreo-rehearsal';
import { LIBRARY, SOAP_11, SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();
const ANA = { username: 'ana <&>', password: 's3cret "$&"' };

async function sentHeader(security: WsSecurity): Promise<Item> {
  const { url, seen } = await rig.partner({ status: 202 });
  await new WSClient(LIBRARY, { endpoint: url, security }).request('donate', 'Iracema');
  return Item.fromXml(seen[0]!.body.toString()).getChild('Header').getChild('Security');
}

test('a username token carries its name and password as text', async () => {
  const header = await sentHeader({ usernameToken: ANA });
  const token = header.getChild('UsernameToken');
  expect(header.getAttribute(`{${SOAP_11}}mustUnderstand`)).toBe('1');
  expect(token.getChild('Username').getContent()).toBe(ANA.username);
  expect(token.getChild('Password').getContent()).toBe(ANA.password);
  expect(token.getChild('Password').getAttribute('Type')).toMatch(/#PasswordText$/);
});

test('a digest is of the nonce, the time and the password, and each call has its own', async () => {
  const security = { usernameToken: { ...ANA, password: 'sênha <&>', digest: true } };
  const token = (await sentHeader(security)).getChild('UsernameToken');
  const nonce = token.getChild('Nonce').getContent();
  const digest = createHash('sha1')
    .update(Buffer.from(nonce, 'base64'))
    .update(`${token.getChild('Created').getContent()}sênha <&>`);
  expect(token.getChild('Password').getContent()).toBe(digest.digest('base64'));
  expect((await sentHeader(security)).getChild('UsernameToken').getChild('Nonce').getContent()).not.toBe(
    nonce,
  );
});

test('a timestamp lasts ten minutes from the real time, under fake timers too', async () => {
  const before = Date.now();
  jest.useFakeTimers({ now: 0, doNotFake: ['nextTick'] });
  const header = await sentHeader({ timestamp: true }).finally(() => jest.useRealTimers());
  const [created = 0, expires] = header
    .getChild('Timestamp')
    .getChildren()
    .map((time) => Date.parse(time.getContent()));
  expect(created).toBeGreaterThan(before - 60_000);
  expect(expires).toBe(created + 600_000);
});

test('a stub can demand a token, and its password is not printed', async () => {
  const mock = await rig.stopping(new WSMock('library', LIBRARY)).start();
  const soapHeaders = { Security: { UsernameToken: { Username: ANA.username } } };
  mock.returnFor('shout', new MockResponse().whenMessage({ soapHeaders }).replyWith('welcome'));
  const client = new WSClient(mock.wsdlUrl);

  expect((await client.with({ security: { usernameToken: ANA } }).request('shout', 'x')).value).toBe(
    'welcome',
  );
  expect((await client.exchange('shout', 'x')).kind).toBe('fault');
  expect(JSON.stringify(mock.trace.messages)).toContain('UsernameToken');
  expect(JSON.stringify(mock.trace.messages)).not.toContain('s3cret');
});

test('a bad key, certificate or option is named', async () => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' });
  await expect(sentHeader({ signature: { key: 'key.pem', cert: '' } })).rejects.toThrow(
    'signature.key cannot be read',
  );
  await expect(sentHeader({ signature: { key, cert: 'cert.pem' } })).rejects.toThrow(
    'signature.cert cannot be read',
  );
  await expect(sentHeader({ timestamps: true } as object)).rejects.toThrow(UsageError);
});
