import { status } from '@grpc/grpc-js';
import { payloadOf, type Call, type Outcome } from './calls';

export interface Scenario {
  readonly call: Call;
  /** In part. */
  readonly outcome: Partial<Record<keyof Outcome, object>>;
}

export const SERVICE = 'grpc.testing.TestService';
export const INITIAL = { 'x-grpc-test-echo-initial': 'first, and only' };
/** Four bytes, so that base64 has padding, which a stack may leave out. */
export const TRAILING = { 'x-grpc-test-echo-trailing-bin': 'q6sA/w==' };
export const DETAILS = [
  { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'SOLD_OUT', metadata: { shelf: '7' } },
  { '@type': 'type.googleapis.com/grpc.testing.EchoStatus', code: 9 },
];

const OK = { code: status.OK };
const REFUSAL = { code: status.FAILED_PRECONDITION, message: '100% of the café is gone ☹' };
const ECHOED = { headers: INITIAL, trailers: TRAILING };
const metadata = { ...INITIAL, ...TRAILING };
const GZIP = { compresses: true, metadata: { 'x-compress': 'gzip' } };

const asking = (...sizes: number[]) => ({ responseParameters: sizes.map((size) => ({ size })) });
const calling = (method: string, ...messages: object[]) => ({ method: `${SERVICE}/${method}`, messages });
const checking = (method: string, service: string) => ({
  method: `grpc.health.v1.Health/${method}`,
  messages: [{ service }],
});

export const SCENARIOS: Record<string, Scenario> = {
  'a single call, with metadata and trailers': {
    call: { ...calling('UnaryCall', { responseSize: 100_000, ...payloadOf(90_000) }), metadata },
    outcome: { ...ECHOED, messages: [payloadOf(100_000)], status: OK },
  },
  'a stream of requests': {
    call: calling('StreamingInputCall', payloadOf(3), {}, payloadOf(70_000)),
    outcome: { messages: [{ aggregatedPayloadSize: 70_003 }], status: OK },
  },
  'a stream of replies': {
    call: calling('StreamingOutputCall', asking(5, 70_000, 1)),
    outcome: { messages: [5, 70_000, 1].map(payloadOf), status: OK },
  },
  'streams both ways, with metadata and trailers': {
    call: { ...calling('FullDuplexCall', asking(4), asking(70_000), asking(2)), metadata },
    outcome: { ...ECHOED, messages: [4, 70_000, 2].map(payloadOf), status: OK },
  },
  'a status with details': {
    call: calling('UnaryCall', { responseStatus: REFUSAL }),
    outcome: { messages: [], status: { ...REFUSAL, details: DETAILS } },
  },
  'a status with details, after a reply': {
    call: calling('FullDuplexCall', asking(4), { responseStatus: REFUSAL }),
    outcome: { messages: [payloadOf(4)], status: { ...REFUSAL, details: DETAILS } },
  },
  'gzip on a single call': {
    call: { ...calling('UnaryCall', { responseSize: 3000, ...payloadOf(2000) }), ...GZIP },
    outcome: { messages: [payloadOf(3000)], status: OK },
  },
  'gzip on streams': {
    call: { ...calling('FullDuplexCall', { ...asking(3000), ...payloadOf(2000) }, asking(4000)), ...GZIP },
    outcome: { messages: [3000, 4000].map(payloadOf), status: OK },
  },
  'a health check': {
    call: checking('Check', ''),
    outcome: { messages: [{ status: 'SERVING' }], status: OK },
  },
  'a health check of an unknown service': {
    call: checking('Check', 'no.Such'),
    outcome: { messages: [], status: { code: status.NOT_FOUND } },
  },
  'a watch of health': {
    call: { ...checking('Watch', ''), cancels: true },
    outcome: { messages: [{ status: 'SERVING' }], status: { code: status.CANCELLED } },
  },
};

/** One reply comes, and the server sleeps before the next. It prints the name if the call is interrupted. */
function stalling(name: string): Call {
  const request = { responseParameters: [{ size: 1 }, { size: 2, intervalUs: 600_000_000 }] };
  return { ...calling('StreamingOutputCall', request), metadata: { 'x-call': name } };
}

export function cancellation(name: string): Scenario {
  const outcome = { messages: [payloadOf(1)], status: { code: status.CANCELLED } };
  return { call: { ...stalling(name), cancels: true }, outcome };
}

/** The deadline leaves a busy machine time to start a program and connect. */
export function deadline(name: string): Scenario {
  const outcome = { messages: [payloadOf(1)], status: { code: status.DEADLINE_EXCEEDED } };
  return { call: { ...stalling(name), timeout: 2500 }, outcome };
}
