import { plainGrpcContract } from '@rehearsal/contracts';
import { resolveLimits } from '@rehearsal/core';
import { DEFAULT_TIMEOUT, grpcStatusOf, parseHttpUrl, type ClientTls } from '@rehearsal/http';
import { lazy } from '@rehearsal/support';
import { HttpClient } from '@rehearsal/transport';

export interface HealthOptions {
  /** Its full name, such as `shop.Catalogue`. Default: the server as a whole. */
  readonly service?: string | undefined;
  readonly tls?: ClientTls | undefined;
  readonly timeout?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

const healthCheck = lazy(() => plainGrpcContract(resolveLimits(undefined)).operation('Health/Check').wire);

/**
 * Asks a gRPC server's health service, on a connection of its own and in no trace. Gives its answer, such as `SERVING`
 * or `NOT_SERVING`, or else the status of the call, such as `UNIMPLEMENTED`. Rejects if the server cannot be reached.
 */
export async function checkHealth(url: string, options: HealthOptions = {}): Promise<string> {
  const { service = '', tls, timeout = DEFAULT_TIMEOUT, signal } = options;
  const wire = healthCheck();
  const http = new HttpClient({ tls, http2: true });
  try {
    const settings = { timeout, signal, maxBodyBytes: 64 * 1024 };
    const response = await http.send(parseHttpUrl(url, 'url'), wire.writeRequest({ service }), settings);
    const { code } = grpcStatusOf(response);
    if (code !== 'OK') return code;
    const answer = wire.readResponse(response).body?.value as { status: string | number } | undefined;
    return String(answer?.status ?? 'UNKNOWN');
  } finally {
    await http.close();
  }
}
