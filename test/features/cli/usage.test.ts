import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { SoapRig } from '../../support/soap-rig';
import { ORDERS_API, ORDERS_WSDL, rehearsal, ROOT } from './rehearsal';

const rig = new SoapRig();
const textOf = (file: string): string => readFileSync(path.join(ROOT, file), 'utf8');

test('the help lists the commands, and each has its own', async () => {
  const { code, stdout } = await rehearsal(['--help']);
  expect(code).toBe(0);
  for (const name of ['describe', 'call', 'mock', 'intercept', 'types', 'diff'])
    expect(stdout).toMatch(new RegExp(`^  ${name} <`, 'm'));
  expect((await rehearsal(['call', '--help'])).stdout).toMatch(
    /^Usage: rehearsal call[^]*--endpoint URL[^]*Examples:/,
  );
});

test("the version is the package's", async () => {
  const { version } = JSON.parse(textOf('package.json')) as { version: string };
  expect(await rehearsal(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
});

test.each([
  [[], 'Usage: rehearsal <command>'],
  [['discribe'], 'There is no command "discribe". Did you mean "describe"?'],
  [['diff', ORDERS_WSDL], 'diff needs <new>.'],
  [['mock', ORDERS_WSDL, '--prot', '1'], 'mock has no option --prot. Did you mean --port?'],
  [['mock', ORDERS_WSDL, '--port', 'x'], '--port takes a whole number from 0 up, not "x".'],
  [['describe', 'absent.wsdl'], 'absent.wsdl'],
  [['describe', ORDERS_WSDL, 'getStatos'], 'Did you mean "getStatus"?'],
  [['types', ORDERS_WSDL, '--max-depth', '2'], 'On the command line, that is --max-depth N.'],
  [['call', ORDERS_WSDL, 'getStatus', '{orderId: 1}'], 'Quote it for the shell'],
  [['call', ORDERS_WSDL, 'getStatus', '1'], 'On the command line, that is --endpoint URL.'],
])('%j is bad usage', async (args, message) => {
  const { code, stdout, stderr } = await rehearsal(args);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([code, stdout]).toEqual([2, '']);
});

describe('describe', () => {
  test('shows the operations of a WSDL, with samples', async () => {
    const { code, stdout } = await rehearsal(['describe', ORDERS_WSDL]);
    expect(stdout).toMatch(
      /^Orders \(SOAP, 2 operations\)\n\nplaceOrder\n {2}Takes an order, and gives its number\.\n {2}request: \{/,
    );
    expect(stdout).toMatch(
      /getStatus\n {2}request: \{ "orderId": \d+ \}\n {2}response: \{ "status": "(open|shipped)" \}\n {2}faults: UnknownOrder\n$/,
    );
    expect(code).toBe(0);
  });

  test("gives one REST operation as JSON, with the contract's example", async () => {
    const { stdout } = await rehearsal(['describe', ORDERS_API, 'GET /orders/{id}', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      protocol: 'rest',
      operations: [
        {
          name: 'getOrder',
          method: 'GET',
          path: '/orders/{id}',
          faults: ['404'],
          response: { id: 7, sku: 'TEA-1' },
        },
      ],
    });
  });

  test('shows the sound operations beside a broken one, and no control characters', async () => {
    const text = textOf(ORDERS_WSDL)
      .replace('type="o:Status"', 'type="o:Gone"')
      .replace('Takes', '&#x9B;Takes');
    const { stdout } = await rehearsal(['describe', rig.files({ 'a.wsdl': text })]);
    expect(stdout).toMatch(/\\u009bTakes[^]*"sku"[^]*getStatus[^]*no samples: .*there is no type "Gone"/);
  });
});

describe('diff', () => {
  const narrower = (): string =>
    rig.files({ 'a.wsdl': textOf(ORDERS_WSDL).replace('minInclusive value="1"', 'minInclusive value="2"') });

  test('fails on a breaking change, with its path', async () => {
    expect(await rehearsal(['diff', ORDERS_WSDL, narrower()])).toEqual({
      code: 1,
      stdout:
        '1 breaking change:\n\nplaceOrder\n  request.line[].quantity: the old contract allows numbers down to 1, but the new contract requires at least 2\n',
      stderr: '',
    });
  });

  test('passes the same change the other way round', async () => {
    const { code, stdout } = await rehearsal(['diff', narrower(), ORDERS_WSDL]);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^Compatible/)]);
  });

  test('compares OpenAPI documents, as JSON', async () => {
    const changed = rig.files({ 'a.yaml': textOf(ORDERS_API).replace("'201'", "'200'") });
    const { code, stdout } = await rehearsal(['diff', ORDERS_API, changed, '--json']);
    expect([code, JSON.parse(stdout)]).toMatchObject([
      1,
      { compatible: false, differences: [{ operation: 'placeOrder', path: 'response.200' }] },
    ]);
  });
});

test('types writes a file, and --check notices when it is out of date', async () => {
  const out = path.join(path.dirname(rig.files({ any: '' })), 'new folder', 'orders.ts');
  expect((await rehearsal(['types', ORDERS_WSDL, '--out', out, '--name', 'Shop'])).code).toBe(0);
  expect(readFileSync(out, 'utf8')).toContain('export interface Shop {');
  expect((await rehearsal(['types', ORDERS_WSDL, '--out', out, '--name', 'Shop', '--check'])).code).toBe(0);
  expect((await rehearsal(['types', ORDERS_API, '--out', out, '--name', 'Shop', '--check'])).code).toBe(1);
  expect(readFileSync(out, 'utf8')).toContain('getStatus');
});

test('types does not overwrite its contract through a link', async () => {
  const contract = rig.files({ 'a.wsdl': textOf(ORDERS_WSDL) });
  symlinkSync(contract, `${contract}.ts`);
  expect((await rehearsal(['types', contract, '--out', `${contract}.ts`])).code).toBe(2);
  expect(readFileSync(contract, 'utf8')).toBe(textOf(ORDERS_WSDL));
});

test("the docs' generated types are up to date", async () => {
  expect(await rehearsal(['types', ORDERS_WSDL, '--out', 'docs/samples/orders.ts', '--check'])).toMatchObject(
    { code: 0 },
  );
});
