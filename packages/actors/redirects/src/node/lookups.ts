import dns, { type LookupAddress, type LookupOptions } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { aliasOf, ANY_PORT, decide, type RedirectTable } from '../table';
import { reportRefusal } from './refusal';

type Found = string | LookupAddress[];
type Answer = (error: Error | null, found: Found, family?: number) => void;

export interface Lookups {
  /** Node's own. */
  readonly real: LookupFunction;
  /** The allowed host that has been found at each address. */
  readonly names: ReadonlyMap<string, string>;
}

/** A look-up that always finds this address. */
export function finding(address: string): LookupFunction {
  const family = isIP(address);
  return (_host, options, answer) =>
    process.nextTick(() =>
      options.all ? answer(null, [{ address, family }]) : answer(null, address, family),
    );
}

/** For programs that look a host up themselves, and then dial what they found. */
export function answerLookups(table: RedirectTable): Lookups {
  const real = dns.lookup as LookupFunction;
  const names = new Map<string, string>();
  const isOurs = (host: unknown): host is string =>
    table.gateway !== undefined && typeof host === 'string' && host !== '' && isIP(host) === 0;

  const lookUp = (host: string, given: unknown, answer: Answer): void => {
    const options = (typeof given === 'number' ? { family: given } : (given ?? {})) as LookupOptions;
    const alias = aliasOf(table, host);
    if (alias !== undefined) return finding(alias)(host, options, answer);
    const verdict = decide(table, { host, port: ANY_PORT });
    if (verdict.kind === 'refused') return reportRefusal(table, verdict, 'ENOTFOUND', answer as () => void);
    real(host, options, (error, found, family) => {
      const all = typeof found === 'string' ? [{ address: found }] : found;
      if (!error) for (const { address } of all) names.set(address, host);
      answer(error, found, family);
    });
  };

  // A proxy keeps the symbols by which util.promisify knows the function.
  dns.lookup = new Proxy(dns.lookup, {
    apply(original, self, args: unknown[]): unknown {
      const [host, options] = args;
      const answer = args[args.length - 1];
      if (!isOurs(host) || typeof answer !== 'function') return Reflect.apply(original, self, args);
      return lookUp(host, options === answer ? undefined : options, answer as Answer);
    },
  });
  dns.promises.lookup = new Proxy(dns.promises.lookup, {
    apply(original, self, args: unknown[]): unknown {
      const [host, options] = args;
      if (!isOurs(host)) return Reflect.apply(original, self, args);
      return new Promise((resolve, reject) =>
        lookUp(host, options, (error, found, family) =>
          error ? reject(error) : resolve(typeof found === 'string' ? { address: found, family } : found),
        ),
      );
    },
  });
  return { real, names };
}
