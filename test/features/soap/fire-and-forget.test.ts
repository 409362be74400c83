import net from 'node:net';
import { Interceptor, Service } from 'choreo-rehearsal';
import { libraryMock } from '../../support/library-mock';
import { envelope, SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();

// PHP does this. The body is large so that it is still on its way to the service when the caller leaves.
test('an interceptor delivers a one-way request whose sender hangs up as soon as it has sent it', async () => {
  const mock = await rig.stopping(libraryMock()).start();
  const interceptor = await rig.stopping(new Interceptor()).intercept().to(new Service(mock.wsdlUrl));
  const { hostname, port, pathname } = new URL(interceptor.url);
  const body = envelope('<donate xmlns="urn:library"><title>Iracema</title></donate>') + ' '.repeat(2 ** 23);
  const head = `POST ${pathname} HTTP/1.1\r\nHost: a\r\nContent-Type: text/xml\r\nContent-Length: ${body.length}`;
  net.connect(Number(port), hostname).end(`${head}\r\n\r\n${body}`).resume();

  await mock.trace.waitFor({ operation: 'donate', body: { title: 'Iracema' } }, { timeout: 20_000 });
  expect(interceptor.getInterceptedMessages()).toHaveLength(1);
});
