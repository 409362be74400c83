import { isOfOurClient } from '../trace/traceparent';
import type { Headers } from './message-parts';

const PROBED_PATH = /^\/grpc\.(health|reflection)\.v1(alpha)?\.\w+\//;
const PROBED_NAME = /^(Health\/(Check|Watch|List)|ServerReflection\/ServerReflectionInfo)$/;

interface Call {
  readonly url?: string | undefined;
  readonly operation?: string | undefined;
  readonly headers?: Headers | undefined;
}

/** Whether a request asks after a server's health or its contract, outside any conversation that a test began. */
export function isProbing({ url, operation = '', headers = {} }: Call): boolean {
  // Spans have no path.
  const isStandard = url === undefined ? PROBED_NAME.test(operation) : PROBED_PATH.test(url);
  return isStandard && !isOfOurClient(headers);
}
