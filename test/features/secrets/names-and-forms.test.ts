import { generateKeyPairSync } from 'node:crypto';
import { inspect } from 'node:util';
import { Item, Trace } from 'choreo-rehearsal';
import { shownBody } from './shown';

const words = (text: string): string[] => text.trim().split(/\s+/);
const JWT = 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEifQ.c2lnbmF0dXJl';

test.each(
  words(`PRIVATE-TOKEN x-vault-token X-Authorization ocp-apim-subscription-key resetToken reset_token cvv2 CVC
    securityCode jwt userJWT PGPASSWORD password2 passwordConfirmation passwordForAdmin newPwd DB_PASS pass pin cardPin
    otp APIKey apiKeys x-apikey client_secret secret_key_base tokenValue GITHUB_TOKEN_PROD privateKeyPem cardNumber
    API_KEY_STRIPE apiKeyPrimary privateKeyPkcs8 private_key_jwk passwordForUser tokenForReset`),
)('%s names a secret', (name) => {
  expect(shownBody({ [name]: 'abc' })).toEqual({ [name]: '[redacted]' });
});

test.each(
  words(`nextPageToken continuationToken tokenCount token_type maxTokens passenger compass bypass boardingPass passport
    shipping spin author authorized keyword key partitionKey publicKey Idempotency-Key idempotencyToken accessKeyId
    passwordLength passwordChangedAt secretary secretName sessionId statusCode authorizationId cookiePolicy`),
)('%s names none', (name) => {
  expect(shownBody({ [name]: 'abc' })).toEqual({ [name]: 'abc' });
});

test('a Boolean is no secret, unless the test names it', () => {
  const body = { pass: true, hasPassword: false, text: '{"pass":true} <pass>false</pass> pass=true' };
  expect(shownBody(body)).toEqual(body);
  expect(String(Item.fromXml('<exam><pass>true</pass></exam>'))).toContain('true');
  expect(shownBody({ isIll: true }, ['isIll'])).toEqual({ isIll: '[redacted]' });
});

test('a path with ! shows a field that only sounds like a secret', () => {
  const body = { PresetToken: 'preset-0001', link: '/go?PresetToken=preset-0002', also: 'preset-0002' };
  expect(shownBody(body, ['!PresetToken'])).toEqual(body);
  expect(shownBody({ PresetToken: JWT }, ['!PresetToken'])).toEqual({ PresetToken: '[redacted]' });
});

test('a cookie that is set keeps its name and attributes', () => {
  const [message] = Trace.from([{ headers: { 'set-cookie': ['SID=abc; Path=/; HttpOnly', 'odd'] } }]);
  expect(message?.toJSON().headers).toEqual({
    'set-cookie': ['SID=[redacted]; Path=/; HttpOnly', '[redacted]'],
  });
});

test.each([
  ['access_token, k7Qx92mBw0rdLe55', 'access_token, [redacted]'],
  ['k7Qx92mBw0rdLe55', '[redacted]'],
  [
    'base64url.bearer.authorization.k8s.io.azdReDkybUJ3MHJk,v4.channel.k8s.io',
    '[redacted],v4.channel.k8s.io',
  ],
  ['graphql-transport-ws, v12.stomp, ocpp2.0.1', 'graphql-transport-ws, v12.stomp, ocpp2.0.1'],
])('the subprotocols %s show as %s', (offered, shown) => {
  const [message] = Trace.from([{ headers: { 'sec-websocket-protocol': offered } }]);
  expect(message.toJSON().headers).toEqual({ 'sec-websocket-protocol': shown });
});

test('an object is hidden whole only where its name can mean nothing else', () => {
  const open = { authorization: { id: 'a1', amount: 5 }, pin: { lat: 1 }, getToken: { user: 'ana' } };
  expect(shownBody(open)).toEqual(open);
  expect(shownBody({ credentials: { a: ['b'] }, resetToken: { value: 'c' } })).toEqual({
    credentials: { a: ['[redacted]'] },
    resetToken: { value: '[redacted]' },
  });
});

test('a setting is known by the name beside it', () => {
  expect(
    shownBody([
      { name: 'DB_PASSWORD', value: 'a' },
      { name: 'PORT', value: 'b' },
    ]),
  ).toEqual([
    { name: 'DB_PASSWORD', value: '[redacted]' },
    { name: 'PORT', value: 'b' },
  ]);
});

test.each<[unknown, string?]>([
  ['4111111111111111'],
  ['card_4539578763621486', 'card_[redacted]'],
  ['{"card":{"number":4222222222222}}', '{"card":{"number":[redacted]}}'],
  ['ana,4111111111111111,12/29', 'ana,[redacted],12/29'],
  ['paid by 4111 1111 1111 1111.', 'paid by [redacted].'],
  ['3782-822463-10005'],
  [`see ${JWT} there`, 'see [redacted] there'],
  [`next%3D${JWT}`, 'next%3D[redacted]'],
  [generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }), '[redacted]\n'],
  ['sent Bearer abc123xyz', 'sent Bearer [redacted]'],
  ['sent Basic YW5hOnB3', 'sent Basic [redacted]'],
  ['postgres://ana:p@ss@db:5432/shop', 'postgres://ana:[redacted]@db:5432/shop'],
  ['redis://:pw@cache', 'redis://:[redacted]@cache'],
  ['ana:pw@tcp(db)/shop', 'ana:[redacted]@tcp(db)/shop'],
  ['jdbc:oracle:thin:ana/pw@db', 'jdbc:oracle:thin:ana/[redacted]@db'],
  ['Server=x; Password=a b c; Database=y', 'Server=x; Password=[redacted]; Database=y'],
  ['Pwd=abc;Uid=ana', 'Pwd=[redacted];Uid=ana'],
  ['Uid=ana;Pwd={a;b};Port=1', 'Uid=ana;Pwd=[redacted];Port=1'],
  ['host=db password=abc port=1', 'host=db password=[redacted] port=1'],
  ['http://app/cb#access_token=abc&state=s', 'http://app/cb#access_token=[redacted]&state=s'],
  ['/in?next=%2Fcb%3Ftoken%3Dabc&a=1', '/in?next=%2Fcb%3Ftoken%3D[redacted]&a=1'],
  ['user%5Bpassword%5D=a%26b&c=1', 'user%5Bpassword%5D=[redacted]&c=1'],
])('%j is known by its form', (note, shown = '[redacted]') => {
  expect(shownBody({ note })).toEqual({ note: shown });
});

test.each<unknown>([
  '4111111111111112',
  1798173633371,
  5555555555554444,
  '{"amounts":[1,4539578763621486],"balanceWei":4539578763621486}',
  'order_4539578763621486',
  'var token = getToken(); send({ password: field.value, secret: other });',
  '<p>Hello</p><script>token = await read()</script>',
  '/shop?code=SUMMER2024SALE&key=order-2024-0001',
  '/tokens/count-by-day-2024',
  '{"maxTokens":50000,"tokens":["Hello"," world"],"usage":{"tokens":{"input":12000}}}',
  'password:\n  minLength: 8',
  'password:\nport: 80',
  '1798173633371006',
  '4611686018427387904',
  '4006381333932',
  0.4111111111111111,
  '00-4e4ea25a006b0a6636deca945a942908-4111111111111111-01',
  'eyJpZCI6MTB9',
  generateKeyPairSync('ed25519').publicKey.export({ type: 'spki', format: 'pem' }),
  'Bearer token is missing',
  'Bearer realm="shop", error="invalid_token"',
  'the Basic plan, with basic features',
  'password: must not be blank',
  'Invalid token: malformed',
  'urn:shop:token:v1',
  '["password", "email"]',
  'token:read auth:8080',
  'secrets.yaml:12: /run/secrets: 3 files',
  'Send it as Bearer <token> in a header',
  'http://shop:8080/users/ana@example.com',
  'http://auth:8080/token?page=2',
  '{"prompt":"Password:","next":1}',
])('%j only looks like a secret', (note) => {
  expect(shownBody({ note })).toEqual({ note });
});

const RANDOM = 'Zq8mK2pLw9Xv';

test.each<object>([
  ...words('resetTokens jwts otps pins').map((name) => ({ [name]: [RANDOM] })),
  ...words('TOKEN_GITHUB SECRET_JWT STRIPE_KEY API_KEY_MAPS').map((name) => ({ [name]: RANDOM })),
  { tokens: { access: RANDOM } },
  { tokens: [{ github: RANDOM }] },
  { resetToken: { code: RANDOM } },
  { auth: { user: 'ana', key: RANDOM } },
  { sent: [['Authorization', RANDOM]] },
])('%j is hidden as a value, as JSON and as a log has it', (body) => {
  for (const form of [body, JSON.stringify(body), inspect(body, { depth: 5 })])
    expect(JSON.stringify(shownBody({ form }))).not.toContain(RANDOM);
});

test.each([
  'https://shop/password-reset/%',
  '/tokens/%/owner',
  '/cb?code=%&state=1',
  '/maps?q=a&key=%',
  'Endpoint=x;SharedAccessSignature=%',
  '<meta name="csrf-token" content="%">',
  '<meta content="%" name="csrf-token">',
  'db:\n  password:\n    %\n  port: 1',
  'password: |\n  %',
  '<script>var token = "%"; get("/a?token=%")</script>',
])('only the secret in %j is hidden', (text) => {
  expect(shownBody({ note: text.replaceAll('%', RANDOM) })).toEqual({
    note: text.replaceAll('%', '[redacted]'),
  });
});

test('counts, words and descriptions under a name like that of a secret are shown', () => {
  const body = {
    maxTokens: 50_000,
    pins: 12,
    tokens: [{ symbol: 'USDC', name: 'usd-coin', decimals: 6 }, 'Hello'],
    tokenStandard: 'Fungible',
    PARTITION_KEY: 'tenant-17',
    errors: { password: ['ne peut pas être vide'] },
    password: ['This field is required.'],
  };
  expect(shownBody(body)).toEqual(body);
  expect(shownBody({ otps: [482913] })).toEqual({ otps: ['[redacted]'] });
});

test("a number, or one of an odd length, is a card under a card's name", () => {
  expect(shownBody({ card: { number: '4222222222222' }, pan: 5555555555554444 })).toEqual({
    card: { number: '[redacted]' },
    pan: '[redacted]',
  });
});

test("an id that has a card's check digit by chance is shown", () => {
  const body = { orderId: '4111111111111111', text: '{"order_id":4111111111111111}' };
  expect(shownBody(body)).toEqual(body);
});

test.each([
  'a',
  'a:',
  'token=',
  'token:{',
  '<password>',
  '<a "',
  '"token":"\\',
  '://a:',
  '%25',
  'eyJa',
  '4111 ',
  '--a ',
  'token=(',
  'pin:{',
  'token:{}',
  'tokens:{',
  'tokens:[',
  'pin:\n ',
  '/tokens',
  '<script>pin=a',
  '[4111111111111111,',
  ',pin=a ',
  '<pin><![CDATA[',
])('a long run of %j is got through', (piece) => {
  const body = { password: 'aaaaab1aaaa', text: `${piece.repeat(300_000 / piece.length)}@` };
  expect(String(Trace.from([{ body }]))).toContain('password: "[redacted]"');
});
