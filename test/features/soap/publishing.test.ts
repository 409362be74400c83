import { Interceptor, Service, WSClient, WSMock } from 'choreo-rehearsal';
import { echoWsdl } from '../../support/small-wsdl';
import { LIBRARY, send, SoapRig, type Seen } from '../../support/soap-rig';

const rig = new SoapRig();
const XS = 'xmlns:xs="http://www.w3.org/2001/XMLSchema"';

/** A service whose address, imports and one namespace all name its own origin. */
async function otherServer(): Promise<{ url: string; seen: Seen[] }> {
  return await rig.partner(({ url, headers, body }) => {
    const origin = `http://${headers.host}`;
    const documents: Record<string, string> = {
      '/shop?wsdl': echoWsdl(`<xs:element name="id" xmlns:o="${origin}/shop" type="o:Id"/>`, {
        address: `${origin}/shop`,
        schema: `<xs:import namespace="${origin}/shop" schemaLocation="${origin}/outer.xsd"/>
          <xs:import namespace="http://www.w3.org/XML/1998/namespace" schemaLocation="${origin}/xml.xsd"/>`,
      }).replace(
        '</port>',
        `<w:EndpointReference xmlns:w="http://www.w3.org/2005/08/addressing"><w:Address>${origin}/shop</w:Address></w:EndpointReference></port>`,
      ),
      '/outer.xsd': `<xs:schema ${XS} targetNamespace="${origin}/shop"><xs:include schemaLocation="deep/inner.xsd"/></xs:schema>`,
      '/deep/inner.xsd': `<xs:schema ${XS}><xs:simpleType name="Id"><xs:restriction base="xs:int"/></xs:simpleType></xs:schema>`,
    };
    return { body: documents[url] ?? body };
  });
}

/** The text of every document that a client would be led to. */
async function crawl(url: string, endpoint: string): Promise<string> {
  const { text, status } = await send(url);
  expect(status).toBe(200);
  const locations = [...text.matchAll(/(?:schemaLocation|location)="([^"]*)"|Address>(http[^<]*)</g)].map(
    (found) => found[1] ?? found[2]!,
  );
  expect(locations.filter((location) => !location.startsWith(endpoint))).toEqual([]);
  const imported = locations.filter((location) => location !== endpoint);
  return [text, ...(await Promise.all(imported.map((location) => crawl(location, endpoint))))].join('\n');
}

test.each(['mock', 'interceptor'])(
  'a %s rewrites addresses and import locations, and never a namespace',
  async (kind) => {
    const other = await otherServer();
    const wsdlUrl = `${other.url}/shop?wsdl`;
    const server = kind === 'mock' ? new WSMock('shop', wsdlUrl, { fallback: 'sample' }) : new Interceptor();
    rig.stopping(server);
    await (server instanceof WSMock ? server.start() : server.intercept().to(new Service(wsdlUrl)));
    other.seen.length = 0;

    const published = await crawl(server.wsdlUrl, server.url);
    const client = new WSClient(server.wsdlUrl);
    await client.contract();

    expect(published).toContain(`namespace="${other.url}/shop"`);
    expect(published).toContain(`targetNamespace="${other.url}/shop"`);
    expect(published).toContain('simpleType name="Id"');
    expect(published).toContain('attribute name="lang"');
    expect(other.seen).toEqual([]);
    expect((await client.request('echo', 7)).value).toEqual({ id: expect.any(Number) });
    await server.trace.waitFor({ operation: 'echo', body: { id: 7 } });
  },
);

test.each(['?wsdl', '?WSDL', '/?wsdl', '?singleWsdl', '?wsdl='])('%s gives the contract', async (query) => {
  const mock = await rig.stopping(new WSMock('library', LIBRARY)).start();
  expect((await send(mock.url + query)).text).toContain('<service name="LibraryService">');
});

test.each([
  '?xsd=2',
  '?xsd=-1',
  '?standard=99',
  '?xsd=encoded.wsdl',
  '/encoded.wsdl',
  '?wsdl=..%2Ffixtures%2Fencoded.wsdl',
])('%s gives no file that lies beside it', async (query) => {
  const mock = await rig.stopping(new WSMock('library', LIBRARY)).start();
  const { status, text } = await send(mock.url + query);
  expect([status, text]).toEqual([405, expect.not.stringContaining('definitions')]);
});
