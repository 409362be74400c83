import path from 'node:path';
import { entryFile } from '@rehearsal/support';
import { LOOPBACK, TABLE_VARIABLE, type RedirectTable } from '../table';
import type { Environment } from './program';

type Variables = Record<string, string>;

const PROXY = /^((npm_config_|global_agent_|yarn_)?(https?|all|wss?|grpc)_proxy|npm_config_proxy)$/i;
const EXEMPTIONS = /^(npm_config_|global_agent_)?no_?(grpc_)?proxy$/i;

/** What starts a service would otherwise call home, and fail the test. */
const NO_CALLS_HOME = {
  npm_config_update_notifier: 'false',
  NO_UPDATE_NOTIFIER: '1',
  YARN_ENABLE_TELEMETRY: '0',
  YARN_DISABLE_SELF_UPDATE_CHECK: 'true',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  CHECKPOINT_DISABLE: '1',
};

/** For Node and Python, which are redirected from within. Ours come first, so that the user's own preloads are caught too. */
export function preloadVariables(env: Environment, table: RedirectTable, pythonFolder: string): Variables {
  const preload = entryFile('redirect-preload').replace(/["\\]/g, '\\$&');
  return {
    [TABLE_VARIABLE]: JSON.stringify(table),
    NODE_OPTIONS: `--require "${preload}" ${env.NODE_OPTIONS ?? ''}`.trim(),
    PYTHONPATH: [pythonFolder, env.PYTHONPATH].filter(Boolean).join(path.delimiter),
  };
}

/** @param exempt The hosts that need not pass the gateway. The user's own exceptions are the gateway's to follow. */
export function proxyVariables(env: Environment, gateway: number, exempt: readonly string[]): Variables {
  const setting = (pattern: RegExp, usual: string[], value: string): [string, string][] =>
    [...usual, ...usual.map((name) => name.toUpperCase()), ...Object.keys(env)]
      .filter((name) => pattern.test(name))
      .map((name) => [name, value]);
  return Object.fromEntries([
    ...Object.entries(NO_CALLS_HOME).filter(([name]) => env[name] === undefined),
    ...setting(PROXY, ['http_proxy', 'https_proxy'], `http://${LOOPBACK}:${gateway}`),
    ...setting(EXEMPTIONS, ['no_proxy'], exempt.join(',')),
  ]);
}

export function javaProxyProperties(gateway: number, exempt: readonly string[]): Variables {
  // Only an empty list ends Java's own exception for the loopback addresses.
  const list = exempt.filter((host) => !host.includes(':')).join('|');
  return Object.fromEntries([
    ...['http.proxy', 'https.proxy', 'socksProxy'].flatMap((start): [string, string][] => [
      [`${start}Host`, LOOPBACK],
      [`${start}Port`, String(gateway)],
    ]),
    ['socksProxyVersion', '5'],
    ['http.nonProxyHosts', list],
    ['socksNonProxyHosts', list],
  ]);
}

/** The JVM reads this variable last, so these hold over the command's own. */
export function javaVariables(env: Environment, properties: Variables): Variables {
  const quoted = (value: string): string =>
    /[\s'"]/.test(value) ? `"${value.replaceAll('"', `"'"'"`)}"` : value;
  const options = Object.entries(properties).map(([name, value]) => `-D${name}=${quoted(value)}`);
  return { _JAVA_OPTIONS: [env._JAVA_OPTIONS ?? '', ...options].join(' ').trim() };
}
