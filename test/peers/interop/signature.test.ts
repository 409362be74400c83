import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { WSClient, type CallOptions } from 'choreo-rehearsal';
import { AWKWARD_BYTES } from '../../support/library-mock';
import { LIBRARY, SoapRig } from '../../support/soap-rig';
import { fixture, QUICK_JVM, run, scratchFolder } from './programs';

const rig = new SoapRig();
const folder = scratchFolder();

test("the JDK accepts the client's signatures, and not one over an altered body", async () => {
  const [keyFile, certFile] = [path.join(folder, 'key.pem'), path.join(folder, 'cert.pem')];
  const newPair = 'req -x509 -newkey rsa:2048 -passout pass:s3cret -subj /CN=reader'.split(' ');
  await run('openssl', ...newPair, '-keyout', keyFile, '-out', certFile);
  const signature = { key: readFileSync(keyFile), cert: readFileSync(certFile), passphrase: 's3cret' };
  const { url, seen } = await rig.partner({ status: 202 });
  const client = new WSClient(LIBRARY, { endpoint: url, security: { signature } });
  const everything: CallOptions = {
    port: 'Soap12',
    addressing: true,
    soapHeaders: { Reader: { card: 7 } },
    security: { signature, timestamp: true, usernameToken: { username: 'ana', password: 's3cret' } },
  };

  await client.exchange('findBook', 'original');
  await client.with(everything).exchange('findBook', '1');
  await client.exchange('shout', 'olá <&> $& \r\n\t "😀" \u0085 \u2028');
  await client.exchange('add', 2, 40);
  await client.exchange('reverse', AWKWARD_BYTES);
  const envelopes = seen.map(({ body }) => body.toString());
  const files = [...envelopes, envelopes[0]!.replace('original', 'altered')].map((xml, index) => {
    const file = path.join(folder, `${index}.xml`);
    writeFileSync(file, xml);
    return file;
  });

  const verdicts = await run('java', ...QUICK_JVM, fixture('VerifySignature.java'), ...files);
  expect(verdicts.trim().split('\n')).toEqual([
    ...envelopes.map(() => 'valid [Body, Timestamp]'),
    'invalid [Body, Timestamp]',
  ]);
});
