import { createClientAsync, type Client } from 'soap';
import { DeclaredFault } from './declared-fault';
import { wsdlFile } from './environment';
import { traceHeaders } from './trace-context';

type Method = (request: object, options: object, headers: object) => Promise<[unknown]>;

interface FailedCall {
  root?: { Envelope?: { Body?: { Fault?: { faultstring: string; detail?: Record<string, object> } } } };
}

const clients = new Map<string, Promise<Client>>();

function asDeclaredFault(error: FailedCall): DeclaredFault | undefined {
  const fault = error.root?.Envelope?.Body?.Fault;
  const [declared] = Object.entries(fault?.detail ?? {});
  return fault && declared && new DeclaredFault(declared[0], declared[1], fault.faultstring);
}

/** Calls a partner that plays `role`. A fault that its contract declares is thrown as a `DeclaredFault`. */
export async function call<Reply>(
  role: string,
  endpoint: string,
  operation: string,
  request: object,
): Promise<Reply> {
  const client = clients.get(endpoint) ?? createClientAsync(wsdlFile(role), { endpoint, disableCache: true });
  clients.set(endpoint, client);
  const method = (await client)[`${operation}Async`] as Method;
  try {
    const [reply] = await method(request, { forever: true, proxy: false, timeout: 20_000 }, traceHeaders());
    return (reply ?? {}) as Reply;
  } catch (error) {
    throw asDeclaredFault(error as FailedCall) ?? error;
  }
}
