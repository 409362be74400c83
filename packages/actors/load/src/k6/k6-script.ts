import { isUtf8 } from 'node:buffer';
import { replyCheckScript } from '@rehearsal/contracts';
import type { Redactor } from '@rehearsal/core';
import { headerOf, type ClientTls } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import type { OutgoingRequest } from '@rehearsal/transport';
import type { RequestWork } from '../generator/load-job';
import { sendTimes } from '../generator/schedule';
import type { LoadPlan } from '../load-options';
import { K6_IMPORTS, K6_PROGRAM } from './k6-program';

/** Time for k6's virtual users to start before the first send. */
const LEAD_IN = 200;
/** There are enough virtual users for replies that take this many seconds. */
const SECONDS_IN_FLIGHT = 2;
const LONGEST_TIMEOUT = 86_400_000;

type Environment = Record<string, string | undefined>;

function tlsEnvironment({ ca, cert, key, pfx, passphrase, servername }: ClientTls = {}): Environment {
  if ((pfx ?? passphrase ?? servername) !== undefined) {
    throw new UsageError(
      'k6 cannot be given tls.pfx, tls.passphrase or tls.servername. Use tls.cert and tls.key.',
    );
  }
  return { TLS_CERT: cert?.toString(), TLS_KEY: key?.toString(), TLS_CA: ca && [ca].flat().join('\n') };
}

/**
 * A script that sends the same load, and the environment that holds the credentials which it leaves out.
 * @param isSaved Whether to leave out the secrets of bodies and URLs too. They could be too many for an environment of ours.
 */
export function k6Script(
  work: RequestWork,
  plan: LoadPlan,
  redactor: Redactor,
  isSaved = false,
): { script: string; env: Environment } {
  const { tls, http2 } = work.connection;
  if (http2 && !work.origin.startsWith('https:'))
    throw new UsageError('k6 speaks HTTP/2 only over TLS. Use the built-in engine, or an https:// endpoint.');
  const env = tlsEnvironment(tls);

  function variableFor(header: string, value: string): string {
    const stem = `HEADER_${header.toUpperCase().replace(/\W/g, '_')}`;
    let name = stem;
    for (let other = 2; (env[name] ?? value) !== value; other++) name = `${stem}_${other}`;
    env[name] = value;
    return name;
  }

  const variables = new Map<string, string>();

  /** A text that holds secrets becomes a list of its other parts, with a variable's name between each two. */
  function withVariables(text: string): string | string[] {
    const parts = isSaved ? redactor.split(text) : [text];
    if (parts.length === 1) return text;
    return parts.map((part, place) => {
      if (place % 2 === 0) return part;
      if (!variables.has(part)) variables.set(part, `SECRET_${variables.size + 1}`);
      return variables.get(part) as string;
    });
  }

  function describe({ method, path, headers, body }: OutgoingRequest): object {
    const given = Object.keys(headers).flatMap((name) => {
      const value = headerOf(headers, name);
      return value === undefined ? [] : [[name, value] as const];
    });
    const bytes = Buffer.from(body);
    return {
      method,
      path: withVariables(path),
      headers: Object.fromEntries(given.filter(([name]) => !redactor.hides(name))),
      secretHeaders: given
        .filter(([name]) => redactor.hides(name))
        .map(([name, value]) => [name, variableFor(name, value)]),
      ...(isUtf8(bytes) ? { text: withVariables(bytes.toString()) } : { base64: bytes.toString('base64') }),
    };
  }

  const times = Float64Array.from(sendTimes(plan));
  if (times.length === 0)
    throw new UsageError('This load has no send for k6 to make. Raise its rate or its duration.');
  const timeout = Math.min(plan.timeout, LONGEST_TIMEOUT);
  const load = {
    ...plan,
    timeout,
    origin: work.origin,
    okStatuses: work.okStatuses,
    sends: times.length,
    vus: Math.min(plan.maxInFlight, times.length, Math.ceil(plan.rate * SECONDS_IN_FLIGHT) + 10),
    leadIn: LEAD_IN,
    maxDuration: `${Math.ceil((plan.warmUp + plan.duration + plan.dropAfter + timeout) / 1000) + 60}s`,
    trustsAnyCertificate: tls?.rejectUnauthorized === false,
    hasClientCertificate: env.TLS_CERT !== undefined,
  };
  const constants = [
    `const load = ${JSON.stringify(load, null, 2)};`,
    `const requests = ${JSON.stringify(work.requests.map(describe), null, 2)};`,
    `const checkBody = ${work.replyCheck ? replyCheckScript(work.replyCheck) : 'null'};`,
    plan.arrivals === 'even'
      ? 'const sendTimes = null;'
      : `const sendTimes = new SharedArray('sendTimes', () => [${times.map((time) => Math.floor(time * 100) / 100).join()}]);`,
  ];
  return { script: [K6_IMPORTS, constants.join('\n\n'), K6_PROGRAM].join('\n'), env };
}
