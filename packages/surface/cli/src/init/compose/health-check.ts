import { splitWords } from '@rehearsal/compose';
import { isPort, shellLineOf, type Container } from './container';

const OWN_URL =
  /(?:^|[\s'"])(?:(https?):\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|[\w.-]+(?=:\d))(?::(\d+))?(\/[^\s'"]*)?(?=$|[\s'"])/g;
const LOCAL = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/;
/** Options that change neither the request nor what counts as success, with their values. */
const HARMLESS = {
  curl: /(?<= )(-[fsSLkv46]+|--(fail(-with-body)?|silent|show-error|location|insecure)|(-[fsS]*[om]|--(output|max-time|connect-timeout|retry)) \S+)(?= )/g,
  wget: /(?<= )(-[qS46]+|-nv|--(quiet|spider|no-verbose|no-check-certificate|(tries|timeout|output-document)=\S+)|-q?[OTt] ?\S+)(?= )/g,
};
const HARMLESS_TO_HEALTH = /(?<= )--?(v|gzip|(addr|service|user-agent|(connect|rpc)-timeout)[= ]\S*)(?= )/g;

export interface Probe {
  readonly port: number;
  readonly isHttp: boolean;
  /** Unless it has a query or unusual characters. */
  readonly path: string | undefined;
  /** Whether it is a GET with no header or login, which fails on an error status. */
  readonly isPlainGet: boolean;
  /** For grpc_health_probe with no TLS and no metadata: the service that it asks after, or '' for the whole server. */
  readonly service?: string | undefined;
}

/** The words of a check's one command. */
function wordsOf(line: string): string[] {
  const command = line
    .replace(/\s*\|\|\s*(exit 1|false)\s*$/, '')
    .replace(/\s[12&]?>\s*(\/dev\/null|&1)/g, '');
  return splitWords(command) ?? [];
}

function healthProbeOf(line: string, name: string): Probe | undefined {
  const [program = '', ...words] = wordsOf(line);
  if (!/(^|\/)grpc[_-]health[_-]probe[\w.-]*$/.test(program)) return undefined;
  const flags = ` ${words.join(' ')} `;
  const [, host = '', digits] = / --?addr[= ](\S*):(\d+) /.exec(flags) ?? [];
  const port = Number(digits);
  if (!isPort(port) || !(host === '' || LOCAL.test(host) || host === name)) return undefined;
  const service = / --?service[= ](\S*) /.exec(flags)?.[1] ?? '';
  const isPlain = flags.replace(HARMLESS_TO_HEALTH, '').trim() === '' && /^[\w./-]*$/.test(service);
  return { port, isHttp: false, path: undefined, isPlainGet: false, service: isPlain ? service : undefined };
}

function isPlainGet(line: string): boolean {
  const [program = '', ...words] = wordsOf(line);
  const name = /(?:^|\/)(curl|wget)$/.exec(program)?.[1] as keyof typeof HARMLESS | undefined;
  if (name === undefined) return false;
  if (name === 'curl' && !words.some((word) => /^(-\w*f|--fail)/.test(word))) return false;
  return /^\s*\S+\s*$/.test(` ${words.join(' ')} `.replace(HARMLESS[name], ''));
}

/** What a container's health check asks of the container itself. */
export function probeOf({ name, healthTest: [form, ...words], environment }: Container): Probe | undefined {
  const quoted = words.map((word) => (/\s/.test(word) ? `'${word}'` : word));
  const written = form === 'CMD-SHELL' ? words.join(' ') : (shellLineOf(words) ?? quoted.join(' '));
  const line = written.replace(/:\$\{?(\w+)(?::?-(\d+))?\}?/g, (all, variable: string, fallback?: string) => {
    const port = environment[variable] ?? fallback ?? '';
    return /^\d+$/.test(port) ? `:${port}` : all;
  });
  const health = healthProbeOf(line, name);
  if (health) return health;
  const isWebClient = /\b(curl|wget)\b/.test(line);
  for (const [, scheme, host = '', digits, path = '/'] of line.matchAll(OWN_URL)) {
    const isHttp = scheme === undefined ? isWebClient : scheme === 'http';
    const port = Number(digits ?? (isHttp ? 80 : undefined));
    if (!isPort(port) || !(LOCAL.test(host) || host === name)) continue;
    return {
      port,
      isHttp,
      path: isHttp && /^(\/[\w.~-]+)*\/?$/.test(path) ? path : undefined,
      isPlainGet: isPlainGet(line),
    };
  }
  return undefined;
}

/** How long Compose would wait for the check to pass, in milliseconds, and at least two of its turns. */
export function patienceOf({ service: { healthcheck } }: Container): number {
  const { interval, retries, startPeriod = 0 } = healthcheck ?? {};
  return Math.ceil(startPeriod + (interval || 30_000) * Math.max(2, retries || 3));
}
