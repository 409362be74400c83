import { readFileSync } from 'node:fs';
import http from 'node:http';
import { listen, type IServicePort } from 'soap';
import { DeclaredFault } from './declared-fault';
import { setting, wsdlFile } from './environment';
import { traceContext } from './trace-context';

type Operation = (request: never) => object | Promise<object>;

/** The `soap` package answers with a fault when it catches an object of this form. */
function asSoapFault(role: string, error: unknown): unknown {
  const faultstring = error instanceof Error ? error.message : String(error);
  if (!(error instanceof DeclaredFault))
    return { Fault: { faultcode: 'soap:Server', faultstring, statusCode: 500 } };
  const detail = {
    [error.faultName]: { attributes: { xmlns: `urn:future-market:${role}` }, ...error.detail },
  };
  return { Fault: { faultcode: 'soap:Client', faultstring, detail, statusCode: 500 } };
}

/** Serves a role's operations at `/<role>`, on the port in `PORT`. */
export function serve(role: string, operations: Record<string, Operation>): void {
  const port: IServicePort = {};
  for (const [name, operation] of Object.entries(operations)) {
    port[name] = (request: unknown, _callback, _headers, incoming?: http.IncomingMessage) =>
      traceContext.run(incoming?.headers.traceparent?.toString(), async () => {
        try {
          return await operation((request ?? {}) as never);
        } catch (error) {
          throw asSoapFault(role, error);
        }
      });
  }
  const service = role.charAt(0).toUpperCase() + role.slice(1);
  const server = http.createServer((_request, response) => response.writeHead(404).end());
  const wsdl = readFileSync(wsdlFile(role), 'utf8');
  listen(server, `/${role}`, { [service]: { [`${service}Port`]: port } }, wsdl, () =>
    server.listen(Number(setting('PORT')), '127.0.0.1', () => console.log(`${role} is listening`)),
  );
}
