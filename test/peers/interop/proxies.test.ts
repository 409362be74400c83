import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ServiceOptions } from 'choreo-rehearsal';
import { useStandInProxy } from '../../features/choreography/behind-proxy';
import { fixture, PYTHON, QUICK_JVM, run, scratchFolder } from './programs';

const proxy = useStandInProxy();
const folder = scratchFolder();
const ONLY_ELSEWHERE = { seen: 1, proxied: ['elsewhere.test'] };

function shop(program: string[], env: Record<string, string>): ServiceOptions {
  const urls = ['${bank.url}', proxy.urlOf('elsewhere.test'), proxy.urlOf('intranet.test')];
  return { command: [...program, ...urls], env, ready: { output: 'called' } };
}

describe.each([undefined, 'rig.test'])('with the advertised host %s', (host) => {
  test.each([
    ['http_proxy', 'NO_PROXY'],
    ['HTTP_PROXY', 'no_proxy'],
  ])("Python's urllib under %s and %s", async (name, list) => {
    const env = { [name]: proxy.url, [list]: 'intranet.test' };

    expect(await proxy.outcomeOf(shop([PYTHON, fixture('call_all.py')], env), host)).toEqual(ONLY_ELSEWHERE);
  });

  test.each(['http_proxy', 'ALL_PROXY'])('curl under %s', async (name) => {
    const script = 'curl -q -s --connect-to ::127.0.0.1: "$@"; echo; echo called; sleep 120';
    const env = { [name]: proxy.url, NO_PROXY: 'intranet.test' };
    const { seen, proxied } = await proxy.outcomeOf(shop(['sh', '-c', script, 'sh'], env), host);

    // With --connect-to, curl asks the proxy for the address that stands in for the name.
    expect({ seen, proxied: proxied.length }).toEqual({ seen: 1, proxied: 1 });
  });
});

describe('Java', () => {
  const hosts = path.join(folder, 'hosts');
  const java = (...options: string[]): string[] => [
    ...['java', ...QUICK_JVM, `-Djdk.net.hosts.file=${hosts}`],
    ...[...options, '-cp', folder, 'CallAll'],
  ];
  const properties = (): string[] => [
    '-Dhttp.proxyHost=127.0.0.1',
    `-Dhttp.proxyPort=${proxy.port}`,
    '-Dhttp.nonProxyHosts=other.test|intranet.*',
  ];

  beforeAll(async () => {
    writeFileSync(hosts, '127.0.0.1 localhost rig.test elsewhere.test intranet.test\n');
    await run('javac', '-d', folder, fixture('CallAll.java'));
  });

  test.each(['JAVA_TOOL_OPTIONS', 'JDK_JAVA_OPTIONS', '_JAVA_OPTIONS'])(
    'with a proxy in %s',
    async (name) => {
      const env = {
        [name]: properties()
          .join(' ')
          .replace(/=(other.*)/, '="$1"'),
      };

      expect(await proxy.outcomeOf(shop(java(), env), 'rig.test')).toEqual(ONLY_ELSEWHERE);
    },
  );

  test('with a proxy in its command', async () => {
    expect(await proxy.outcomeOf(shop(java(...properties()), {}), 'rig.test')).toEqual(ONLY_ELSEWHERE);
  });

  test('with an empty list, which ends its own exception for the loopback address', async () => {
    const env = { JAVA_TOOL_OPTIONS: [...properties(), '-Dhttp.nonProxyHosts='].join(' ') };

    expect(await proxy.outcomeOf(shop(java(), env))).toEqual({
      seen: 1,
      proxied: ['elsewhere.test', 'intranet.test'],
    });
  });
});
