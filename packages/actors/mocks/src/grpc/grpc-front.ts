import type { Contract } from '@rehearsal/contract';
import { grpcStatusOf, isGrpc, NO_BODY, textResponse, type WireResponse } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import type { RequestHead, ServedCall } from '@rehearsal/transport';
import type { MockSettings } from '../mock-settings';
import type { MockArrival } from '../mount-fastify';
import type { Front } from '../serving';
import type { GrpcService } from './grpc-service';
import { isStandard, StandardCalls } from './standard-calls';

/** HTTP/1.1 gets a status as text, since its callers are not gRPC's. */
function send(call: ServedCall, response: WireResponse): void {
  if (call.head.version === '2' || !isGrpc(response.headers)) return call.reply(response);
  call.reply(textResponse(505, grpcStatusOf(response).message));
}

/** Whoever looks for a server's contract tries this before reflection. */
function asksForContract({ method, url }: RequestHead): boolean {
  return method === 'GET' && url === '/';
}

/** Takes gRPC's calls straight from the server, with no framework in between. */
export function openGrpcFront(
  settings: MockSettings,
  contract: Contract,
  serve: (arrival: MockArrival) => void,
): Front {
  const standard = new StandardCalls(settings, contract);
  const streamsRequest = new Map<string, boolean>();
  // The caller of an unknown method may be one that streams, and waits for an answer before it ends.
  const arrivesEarly = ({ method, url, headers, version }: RequestHead): boolean => {
    if (version !== '2' || !isGrpc(headers)) return false;
    const known = streamsRequest.get(url);
    if (known !== undefined) return known;
    const streams = contract.wire.readRequest({ method, url, headers, body: NO_BODY }).matched?.wire.framed
      ?.streams;
    if (streams) streamsRequest.set(url, streams.request);
    return streams?.request ?? true;
  };
  return {
    intake: {
      grpcIntake: { arrivesEarly, mayGoUnrecorded: (head) => isStandard(head) || asksForContract(head) },
      onRequest({ request, era, call, unfinished }) {
        if (asksForContract(call.head)) {
          return call.reply(
            textResponse(415, `The ${settings.name} mock speaks gRPC, and has its contract by reflection.`),
          );
        }
        const isHeadAlone = arrivesEarly(call.head);
        serve({ request, era, call, unfinished, isHeadAlone, send: (reply) => send(call, reply) });
      },
    },
    answers: (arrival, service, earlier) => standard.answers(arrival, service as GrpcService, earlier),
    async close() {
      standard.close();
      // The statuses of the calls that were open take this long to leave.
      for (let turn = 0; turn < 4; turn++) await clock.nextTurn();
    },
  };
}
