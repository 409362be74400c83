import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { Choreography, Role, Service, type ChoreographyOptions } from 'choreo-rehearsal';

export const SHELTER = 'docs/samples/shelter.yaml';

type Env = Readonly<Record<string, string>>;

/** It gives the status of its reply. */
export type Handler = (request: IncomingMessage, env: Env) => number | void | Promise<number | void>;

/** A service in this process. */
export function serviceOf(
  name: string,
  handle: Handler = () => 200,
  env: Env = {},
  plays?: string[],
): Service {
  return new Service({
    name,
    env,
    plays,
    async start(given) {
      const server = createServer((request, response) => {
        void Promise.resolve(handle(request, given)).then((status) =>
          response.writeHead(status ?? 200).end(),
        );
      });
      await once(server.listen(Number(given.PORT), '127.0.0.1'), 'listening');
      return () => server.close().closeAllConnections();
    },
  });
}

/** Something that happens when the test says so, in place of a race against the clock. */
export function gate(): { opened: Promise<void>; open: () => void } {
  let open = (): void => undefined;
  return { opened: new Promise((resolve) => (open = resolve)), open };
}

/** A call that continues a conversation, if it is given one, and whose failure the caller does not mind. */
export async function call(url: string, method: string, traceparent?: string | string[]): Promise<void> {
  const headers = typeof traceparent === 'string' ? { traceparent } : undefined;
  await fetch(url, { method, headers }).then(
    (response) => response.arrayBuffer(),
    () => undefined,
  );
}

/** A shop that calls a bank, which has no contract, and a shelter, which has one and is mocked. */
export function shopSystem(
  shop: Handler,
  bank?: Handler,
  more: Partial<ChoreographyOptions> = {},
): Choreography {
  return new Choreography({
    roles: [new Role('shop'), new Role('bank'), new Role('shelter', SHELTER)],
    services: [
      serviceOf('shop', shop, { BANK: '${bank.url}', SHELTER: '${shelter.url}' }),
      serviceOf('bank', bank),
    ],
    ...more,
  });
}
