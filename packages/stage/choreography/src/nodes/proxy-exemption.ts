import { isIPv6 } from 'node:net';
import { javaProperty, type Environment } from '@rehearsal/redirects';

/** Such as `http_proxy`, `ALL_PROXY`, `grpc_proxy` and `npm_config_https_proxy`. */
const PROXY = /(^|_)(https?|all|wss?|grpc|socks|config)_proxy$/i;
/** Such as `NO_PROXY`, `no_grpc_proxy` and `npm_config_no_proxy`. */
const EXEMPTIONS = /(^|_)no_?(grpc_)?proxy$/i;
/** The lists that programs look for, and so must be there, given the proxy variable that they read. */
const LISTS_FOR = [
  [PROXY, ['no_proxy', 'NO_PROXY']],
  [/^GLOBAL_AGENT_HTTPS?_PROXY$/, ['GLOBAL_AGENT_NO_PROXY']],
] as const;

const JAVA_PROXY = /-D(https?\.proxyHost|proxyHost|socksProxyHost|java\.net\.useSystemProxies)=/;
/** For HTTP and HTTPS, and for the plain sockets of brokers' clients. */
const JAVA_LISTS = ['http.nonProxyHosts', 'socksNonProxyHosts'];

/** Programs disagree on whether an IPv6 address is listed with brackets. */
function spellingsOf(host: string): string[] {
  const bare = host.replace(/^\[|\]$/g, '');
  return isIPv6(bare) ? [bare, `[${bare}]`] : [host];
}

function extended(list: string, hosts: readonly string[], separator: string): string {
  // A star means every host, but to curl and Python only while it stands alone.
  if (list.trim() === '*') return list;
  const listed = list.split(separator).map((entry) => entry.trim());
  return [list, ...hosts.filter((host) => !listed.includes(host))].filter(Boolean).join(separator);
}

function forVariables(env: Environment, hosts: readonly string[]): Record<string, string> {
  const set = Object.keys(env).filter((name) => env[name]);
  const needed = LISTS_FOR.flatMap(([proxy, lists]) => (set.some((name) => proxy.test(name)) ? lists : []));
  if (needed.length === 0) return {};
  // A new list hides the one in the other case from those who read both, so it starts as a copy of that.
  const listOf = (name: string): string =>
    env[name] || env[name.toLowerCase()] || env[name.toUpperCase()] || '';
  const names = [...needed, ...set.filter((name) => EXEMPTIONS.test(name))];
  return Object.fromEntries(names.map((name) => [name, extended(listOf(name), hosts, ',')]));
}

/** Java takes its proxy from properties, which may stand in any variable that a start script reads, or in the command. */
function forJava(
  env: Environment,
  command: readonly string[],
  hosts: readonly string[],
): Record<string, string> {
  if (!JAVA_PROXY.test([...Object.values(env), ...command].join(' '))) return {};
  const added = JAVA_LISTS.map((property) => {
    const stated = javaProperty({ env, command }, property) ?? '';
    return `-D${property}=${extended(stated.replace(/["'\\\s]/g, ''), hosts, '|')}`;
  });
  return { _JAVA_OPTIONS: [env._JAVA_OPTIONS ?? '', ...added].join(' ').trim() };
}

/**
 * The variables to add to `env`, so that a program calls these hosts directly and all others as it would have. There
 * are none if no proxy is set.
 */
export function proxyExemption(
  env: Environment,
  command: readonly string[],
  hosts: readonly string[],
): Record<string, string> {
  const spelt = [...new Set(hosts.flatMap(spellingsOf))];
  return { ...forVariables(env, spelt), ...forJava(env, command, spelt) };
}
