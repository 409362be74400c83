import type { Service } from '@rehearsal/core';
import type { ClientOptions } from './client-options';

/** The options for calling `service`; the user's own win. */
export function fromService({ endpoint, name }: Service, options: ClientOptions): ClientOptions {
  return { ...options, endpoint: options.endpoint ?? endpoint, to: options.to ?? name };
}
