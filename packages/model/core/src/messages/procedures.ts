import { isProcedureName } from '../patterns/path-template';
import { isOfOurClient } from '../trace/traceparent';
import type { Headers, MessageKind } from './message-parts';

const PROCEDURE_TYPE = /^application\/grpc\s*([+;]|$)/i;
const PROBED_PATH = /^\/grpc\.(health|reflection)\.v1(alpha)?\.\w+\//;
const PROBED_NAME = /^(Health\/(Check|Watch|List)|ServerReflection\/ServerReflectionInfo)$/;

interface Call {
  readonly kind: MessageKind;
  readonly span?: string | undefined;
  readonly url?: string | undefined;
  readonly operation?: string | undefined;
  readonly headers?: Headers | undefined;
}

/** @param named Is asked only where the call has no head, since its operation may have to be decoded. */
export function callsProcedure({ kind, url, headers, span }: Call, named: Pick<Call, 'operation'>): boolean {
  if (kind !== 'request') return false;
  // A name is no proof: a service's may be in lower case, and a REST operation's may have a slash.
  if (url !== undefined && span === undefined) return PROCEDURE_TYPE.test(String(headers?.['content-type']));
  const name = named.operation ?? '';
  return isProcedureName(name) || (span !== undefined && /^[\w.]+\/\w+$/.test(name));
}

/** Whether a request asks after a server's health or its contract, outside any conversation that a test began. */
export function isProbing({ kind, url, operation = '', headers }: Call): boolean {
  if (kind !== 'request') return false;
  // Spans have no path.
  const isStandard = url === undefined ? PROBED_NAME.test(operation) : PROBED_PATH.test(url);
  return isStandard && !isOfOurClient(headers ?? {});
}
