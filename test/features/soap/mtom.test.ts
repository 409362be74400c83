import { Interceptor, WSClient } from 'choreo-rehearsal';
import { AWKWARD_BYTES, libraryMock, REVERSED_BYTES } from '../../support/library-mock';
import { echoWsdl } from '../../support/small-wsdl';
import { envelope, LIBRARY, SoapRig, type Canned } from '../../support/soap-rig';

const rig = new SoapRig();

/** A reply whose attachment comes before its envelope. */
function packaged(href: string): Canned {
  const include = `<x:Include xmlns:x="http://www.w3.org/2004/08/xop/include" href="${href}"/>`;
  const root = envelope(
    `<reverseResponse xmlns="urn:library"><reversed>${include}</reversed></reverseResponse>`,
  );
  return {
    headers: { 'content-type': 'Multipart/Related; boundary=b; type="application/xop+xml"; start="<root>"' },
    body: Buffer.concat([
      Buffer.from('preamble\r\n--b\r\nContent-Id: <urn:x@y>\r\n\r\n'),
      AWKWARD_BYTES,
      Buffer.from(
        `\r\n--b\r\nContent-Type: application/xop+xml\r\nContent-ID: <root>\r\n\r\n${root}\r\n--b--`,
      ),
    ]),
  };
}

test.each(['Soap11', 'Soap12'])(
  'at %s, bytes travel raw both ways and through an interceptor',
  async (port) => {
    const mock = await rig.stopping(libraryMock()).start();
    const interceptor = rig.stopping(new Interceptor());
    await interceptor.intercept().to(mock);

    const reply = await new WSClient(interceptor.wsdlUrl, { port, mtom: true }).exchange(
      'reverse',
      AWKWARD_BYTES,
    );

    expect(reply.body?.value).toEqual({ reversed: REVERSED_BYTES });
    expect(reply.raw.includes(REVERSED_BYTES)).toBe(true);
    expect(mock.trace.messages[0]!.raw.includes(AWKWARD_BYTES)).toBe(true);
    expect(interceptor.getInterceptedMessages()[0]?.getChild('data').getContent()).toBe(
      AWKWARD_BYTES.toString('base64'),
    );
  },
);

test('a mock answers a plain request plainly, unless its stub says otherwise', async () => {
  for (const [mtom, type] of [
    [undefined, /^text\/xml/],
    [true, /^multipart\/related/],
  ] as const) {
    const mock = await rig.stopping(libraryMock({ mtom })).start();
    const reply = await new WSClient(mock.wsdlUrl).exchange('reverse', AWKWARD_BYTES);
    expect(reply.headers['content-type']).toMatch(type);
    expect(reply.body?.value).toEqual({ reversed: REVERSED_BYTES });
  }
});

test('the root is found by its id, and an attachment by its escaped one', async () => {
  const { url } = await rig.partner(packaged('cid:urn%3Ax%40y'));
  expect((await new WSClient(LIBRARY, { endpoint: url }).request('reverse', AWKWARD_BYTES)).value).toEqual({
    reversed: AWKWARD_BYTES,
  });
});

test('a missing attachment is a violation', async () => {
  const { url } = await rig.partner(packaged('cid:lost'));
  const reply = await new WSClient(LIBRARY, { endpoint: url }).exchange('reverse', AWKWARD_BYTES);
  expect(reply.violations).toContainEqual({ path: 'reversed', message: expect.stringContaining('cid:lost') });
});

test("the contract's policy turns it on", async () => {
  const inBinding =
    '<Policy xmlns="http://www.w3.org/ns/ws-policy"><OptimizedMimeSerialization xmlns="urn:mtom"/></Policy>';
  const wsdl = rig.files({
    'a.wsdl': echoWsdl('<xs:element name="data" type="xs:base64Binary"/>', { inBinding }),
  });
  const { url, seen } = await rig.partner({ status: 202 });
  await new WSClient(wsdl, { endpoint: url }).exchange('echo', AWKWARD_BYTES);
  expect(seen[0]!.body.includes(AWKWARD_BYTES)).toBe(true);
});
