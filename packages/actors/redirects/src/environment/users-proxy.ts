import { escapeRegExp } from '@rehearsal/support';
import { authorityOf, plainHost, type Place } from '../table';
import { javaProperty, type Program } from './program';

function variable({ env }: Program, name: string): string | undefined {
  return env[name] || env[name.toUpperCase()] || undefined;
}

function isExempt(program: Program, place: Place): boolean {
  return (variable(program, 'no_proxy') ?? '').split(/[\s,]+/).some((entry) => {
    const end = `.${entry.toLowerCase().replace(/^\*?\./, '')}`;
    return entry === '*' || [place.host, authorityOf(place)].some((name) => `.${name}`.endsWith(end));
  });
}

function isExemptInJava(program: Program, { host }: Place): boolean {
  const patterns = (javaProperty(program, 'http.nonProxyHosts') ?? '').split('|');
  return patterns.some((one) =>
    new RegExp(`^${one.split('*').map(escapeRegExp).join('.*')}$`, 'i').test(host),
  );
}

/** The proxy through which the program would have made this call, if we had not put the gateway in its place. */
export function usersProxy(program: Program, scheme: 'http' | 'https', dialled: Place): URL | undefined {
  const place = { ...dialled, host: plainHost(dialled.host) };
  const javaHost = javaProperty(program, `${scheme}.proxyHost`);
  if (javaHost) {
    const port = javaProperty(program, `${scheme}.proxyPort`) ?? (scheme === 'http' ? 80 : 443);
    return isExemptInJava(program, place) ? undefined : new URL(`http://${javaHost}:${port}`);
  }
  const stated = variable(program, `${scheme}_proxy`) ?? variable(program, 'all_proxy');
  if (stated === undefined || isExempt(program, place)) return undefined;
  return new URL(stated.includes('://') ? stated : `http://${stated}`);
}
