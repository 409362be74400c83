import { FORMAT_OPTION_NAMES } from '@rehearsal/contract';
import { checkGrpcCompression, isHttpUrl, printableUrl } from '@rehearsal/http';
import { checkDuration, UsageError } from '@rehearsal/support';
import type { ClientOptions } from '../client-options';

/** Other gRPC tools write an address as `host:port`, or with a scheme of their own. */
export function refuseGrpcAddress(what: string, address: unknown): void {
  if (typeof address !== 'string' || isHttpUrl(address)) return;
  const [, scheme, authority] =
    /^(grpcs?:\/\/|dns:\/*)?((?:[\w.-]+|\[[\da-f:]+\]):\d+|(?<=\/\/)[\w.-]+)\/?$/i.exec(address) ?? [];
  if (authority === undefined) return;
  const advice =
    scheme === 'grpcs://'
      ? `"https://${authority}"`
      : `"http://${authority}", or "https://${authority}" for TLS`;
  throw new UsageError(`${what} is a URL. In place of "${printableUrl(address)}", write ${advice}.`);
}

export function checkGrpcOptions(options: ClientOptions): void {
  refuseGrpcAddress('endpoint', options.endpoint);
  checkGrpcCompression(options.compress);
  if (options.timeout !== undefined) checkDuration('timeout', options.timeout);
  if (options.http2 === false)
    throw new UsageError('gRPC always travels in HTTP/2. Leave the option http2 out.');
  if (options.port !== undefined)
    throw new UsageError('The option port is for a WSDL. A TCP port goes in the endpoint URL.');
  if (options.cookies === true) throw new UsageError('gRPC has no cookies. Leave the option cookies out.');
  const foreign = FORMAT_OPTION_NAMES.find((name) => options[name] !== undefined);
  if (foreign) throw new UsageError(`The option ${foreign} is for SOAP, and means nothing in gRPC.`);
}
