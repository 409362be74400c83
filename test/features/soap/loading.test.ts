import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { ContractError, LimitError, loadContract, WSClient, WSMock, type Contract } from 'choreo-rehearsal';
import { echoWsdl, elementPart, smallWsdl, WSDL_PREFIXES, wrapper } from '../../support/small-wsdl';
import { LIBRARY, SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();
const WSDL = readFileSync(LIBRARY, 'utf8');
const XSD = readFileSync(LIBRARY.replace('.wsdl', '.xsd'), 'utf8');
const ECHO = echoWsdl('<xs:element name="id" type="xs:int"/>');

function meaningOf({ name, operations }: Contract): unknown {
  return operations.map((operation) => [
    name,
    { ...operation },
    operation.sample('request'),
    operation.sample('response'),
  ]);
}

test('a contract lists each operation once, from its first port', async () => {
  const contract = await loadContract(pathToFileURL(LIBRARY).href);
  expect(contract).toMatchObject({ name: 'LibraryService', protocol: 'soap', source: LIBRARY });
  expect(
    contract.operations.map(({ name, port, oneWay, interaction }) => [name, port, oneWay, interaction]),
  ).toEqual([
    ['findBook', 'Soap11', false, 'call'],
    ['reverse', 'Soap11', false, 'call'],
    ['donate', 'Soap11', true, 'one-way'],
    ['shout', 'Bare', false, 'call'],
    ['add', 'Rpc', false, 'call'],
  ]);
  expect(contract.operation('findBook')).toMatchObject({
    documentation: 'Looks a book up by its ISBN.',
    faults: ['NotFound'],
  });
  expect(contract.operation('add').validate('request', { a: 1, b: 'x' })).toMatchObject([{ path: 'b' }]);
});

describe('however it is saved', () => {
  const accented = (xml: string): string => xml.replace('Looks', 'Lóóks').replaceAll('"title"', '"título"');
  const inEncoding = (name: string, xml: string): string => xml.replace('UTF-8', name);

  test.each<[string, (xml: string) => string | Buffer]>([
    ['a byte order mark', (xml) => `\uFEFF${xml}`],
    ['UTF-16LE', (xml) => Buffer.from(`\uFEFF${inEncoding('UTF-16', xml)}`, 'utf16le')],
    ['UTF-16BE', (xml) => Buffer.from(`\uFEFF${inEncoding('UTF-16', xml)}`, 'utf16le').swap16()],
    ['ISO-8859-1', (xml) => Buffer.from(inEncoding('ISO-8859-1', xml), 'latin1')],
    ['CRLF', (xml) => xml.replaceAll('\n', '\r\n')],
    ['leading blank lines', (xml) => `\n\n${xml}`],
    ['single quotes', (xml) => xml.replaceAll('"', "'")],
    ['comments', (xml) => xml.replaceAll('/>', '/><!-- <xs:element name="no"/> -->')],
    ['other prefixes', (xml) => xml.replace(/\b(xs|tns|soap|soap12)(?=[:=])/g, 'p-$1')],
    ['spaces around references', (xml) => xml.replace(/"((?:tns|xs):\w+)"/g, '" $1 "')],
  ])('with %s', async (_, save) => {
    const load = (write: typeof save): Promise<Contract> =>
      loadContract(
        rig.files({
          'my contracts/a b.wsdl': write(accented(WSDL)),
          'my contracts/library.xsd': write(accented(XSD)),
        }),
      );
    expect(meaningOf(await load(save))).toEqual(meaningOf(await load(String)));
  });

  test.each(['types%20v1/a.xsd', 'types v1/a.xsd', 'types v1\\a.xsd'])(
    'with the import "%s"',
    async (location) => {
      const wsdl = rig.files({ 'a.wsdl': WSDL.replace('library.xsd', location), 'types v1/a.xsd': XSD });
      expect(meaningOf(await loadContract(wsdl))).toEqual(meaningOf(await loadContract(LIBRARY)));
    },
  );
});

describe('across documents', () => {
  const [types = '', abstract = '', concrete = ''] =
    /(?<=<types>).*(?=<\/types>)|<message.*<\/portType>|<binding.*<\/service>/gs[Symbol.match](ECHO) ?? [];
  const definitions = (...content: string[]): string =>
    `<definitions ${WSDL_PREFIXES} targetNamespace="urn:a">${content.join('')}</definitions>`;
  const files = {
    'service.wsdl': definitions('<import namespace="urn:a" location="parts/abstract.wsdl"/>', concrete),
    'parts/abstract.wsdl': definitions(
      '<import location="../service.wsdl"/><import location="types.xsd"/>',
      abstract,
    ),
    'parts/types.xsd': types.replace('<xs:schema', '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"'),
  };

  test('wsdl:import reads WSDLs and schemas, in a cycle, from files', async () => {
    expect((await loadContract(rig.files(files))).operation('echo').sample('request')).toEqual({
      id: expect.any(Number),
    });
  });

  test('and from URLs, each once', async () => {
    const { url, seen } = await rig.partner((request) => ({
      body: files[request.url.slice(1) as keyof typeof files],
    }));
    expect((await loadContract(`${url}/service.wsdl`)).operations).toHaveLength(1);
    expect(seen.map((request) => request.url.slice(1))).toEqual(Object.keys(files));
  });

  test('no more of them than the limit', async () => {
    const failure = loadContract(rig.files(files), { limits: { maxImports: 1 } });
    await expect(failure).rejects.toThrow(LimitError);
    await expect(failure).rejects.toThrow('limits.maxImports');
  });

  test('another origin needs the say of the user', async () => {
    const other = await rig.partner({ body: XSD });
    const text = WSDL.replace('library.xsd', `${other.url}/a.xsd`);
    const home = await rig.partner({ body: text });
    for (const source of [home.url, rig.files({ 'a.wsdl': text })]) {
      await expect(loadContract(source)).rejects.toThrow(`allowImportsFrom: ['${other.url}']`);
      await loadContract(source, { importMap: { [`${other.url}/a.xsd`]: rig.files({ 'a.xsd': XSD }) } });
    }
    expect(other.seen).toEqual([]);
    await loadContract(home.url, { allowImportsFrom: [other.url], auth: { bearer: 'secret' } });
    expect([home.seen.at(-1)?.headers.authorization, other.seen[0]?.headers.authorization]).toEqual([
      'Bearer secret',
      undefined,
    ]);
  });

  test('a contract from a URL never reads a file', async () => {
    const { url } = await rig.partner({
      body: WSDL.replace('library.xsd', pathToFileURL(rig.files({ 'a.xsd': XSD })).href),
    });
    await expect(loadContract(url)).rejects.toThrow('a contract read from a URL may not import "file:');
  });

  test('a relative address is taken from where the contract came', async () => {
    const { url, seen } = await rig.partner(({ body }) => ({
      body: body.length > 0 ? body : echoWsdl('', { address: '../soap' }),
    }));
    await new WSClient(`${url}/shop/contracts/a.wsdl`).request('echo');
    expect(seen[1]?.url).toBe('/shop/soap');
  });

  test.each([
    ['no binding', `<types>${types}</types>${abstract}`],
    ['no service', `<types>${types}</types>${abstract}${concrete.replace(/<service.*/s, '')}`],
  ])('a WSDL with %s can be mocked and called', async (_, content) => {
    const mock = await rig
      .stopping(new WSMock('role', rig.files({ 'a.wsdl': definitions(content) }), { fallback: 'sample' }))
      .start();
    expect((await new WSClient(mock.wsdlUrl).request('echo', 1)).value).toEqual({ id: expect.any(Number) });
  });
});

describe('a bad contract', () => {
  test.each([
    ['is empty', ' \n', /a\.wsdl: is empty/],
    ['is HTML', '<!DOCTYPE html><html><br>', /a\.wsdl: is an HTML page/],
    ['is a schema', XSD, /a\.wsdl:2: is an XML Schema/],
    ['is WSDL 2.0', '<description xmlns="http://www.w3.org/ns/wsdl"/>', /is WSDL 2\.0/],
    ['is other XML', '<project/>', /its root is project/],
    ['is cut short', ECHO.slice(0, -14), /a\.wsdl:8: cannot be read as XML/],
    ['has a DOCTYPE', `<!DOCTYPE d [<!ENTITY x "y">]>${ECHO}`, /a\.wsdl:1: .*DOCTYPE/],
    ['has no operation', `<definitions ${WSDL_PREFIXES}/>`, /has no operations/],
    ['has no SOAP binding', ECHO.replace('wsdl/soap/', 'wsdl/http/'), /a\.wsdl:5: has no SOAP binding/],
    [
      'misnames a message',
      ECHO.replace('a:In0', 'a:Inn0'),
      /a\.wsdl:4: there is no message "a:Inn0"\. Did you mean "In0"\?/,
    ],
    ['misnames a port type', ECHO.replace('a:Type', 'a:Typo'), /a\.wsdl:5: .*Did you mean "Type"\?/],
    ['misnames a binding', ECHO.replace('a:Binding', 'a:Bindign'), /a\.wsdl:7: .*Did you mean "Binding"\?/],
    [
      'misnames an operation',
      ECHO.replace('name="echo"', 'name="ecco"'),
      /a\.wsdl:6: .*Did you mean "ecco"\?/,
    ],
    [
      'misnames a part',
      ECHO.replace('use=', 'parts="orderPrat" use='),
      /a\.wsdl:6: .*Did you mean "orderPart"\?/,
    ],
    [
      'leaves a prefix unbound',
      ECHO.replace('a:order', 'z:order'),
      /a\.wsdl:3: the prefix of "z:order" is not declared/,
    ],
    ['imports a missing file', WSDL, /a\.wsdl:4: cannot import "library.xsd"/],
  ])('that %s is refused, with the place', async (_, text, message) => {
    const failure = loadContract(rig.files({ 'a.wsdl': text }));
    await expect(failure).rejects.toThrow(ContractError);
    await expect(failure).rejects.toThrow(message);
  });

  test('one broken operation leaves the others usable', async () => {
    const operations = [
      { name: 'good', input: elementPart('order') },
      { name: 'broken', input: elementPart('ordre') },
    ];
    const contract = await loadContract(
      rig.files({ 'a.wsdl': smallWsdl({ schema: wrapper('order', ''), operations }) }),
    );
    expect(contract.operation('good').sample('request')).toEqual({});
    expect(() => contract.operation('broken').sample('request')).toThrow(
      /a\.wsdl:4: .*Did you mean "order"\?/,
    );
  });

  test('an endpoint given for its WSDL gets a hint', async () => {
    const { url } = await rig.partner({ body: '<html><body>This is a service</body></html>' });
    await expect(loadContract(`${url}/shop`)).rejects.toThrow(`${url}/shop?wsdl`);
  });

  test('a misspelt option is refused', async () => {
    await expect(loadContract(LIBRARY, { timout: 1 } as object)).rejects.toThrow('Did you mean "timeout"?');
  });
});
