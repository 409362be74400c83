import { status } from '@grpc/grpc-js';
import type { Message, Trace } from 'choreo-rehearsal';
import { asJson, type Call, type Outcome, type Status } from './calls';

export const PATIENCE = { timeout: 20_000 };

export interface RecordedCall {
  readonly request: Message;
  readonly reply: Message | undefined;
  /** The bodies of its frames, or the one of the request or the reply. */
  readonly sent: Message[];
  readonly received: Message[];
}

/** Leaves out those of reflection. */
export function callsIn(trace: Trace): RecordedCall[] {
  const requests = trace.messages.filter(
    ({ kind, url }) => kind === 'request' && !url?.includes('ServerReflection'),
  );
  return requests.map((request) => {
    const frames = trace.messages.filter(({ stream }) => stream === request);
    const reply = trace.messages.find(({ answers }) => answers === request);
    const isFromCaller = (frame: Message) => frame.to === request.to;
    const hasBody = (message?: Message) => message?.body?.value !== undefined && !message.failed;
    return {
      request,
      reply,
      sent: [request, ...frames.filter(isFromCaller)].filter(hasBody),
      received: [...frames.filter((frame) => !isFromCaller(frame)), reply].filter(hasBody) as Message[],
    };
  });
}

function valuesOf(messages: readonly Message[]): object[] {
  return messages.map(({ body }) => asJson(body?.value) as object);
}

export function statusOf({ code, message, details }): Status {
  return { code: status[code as keyof typeof status], message, details: asJson(details) as unknown[] };
}

/** A stack may leave the padding out of base64. */
function padded(fields: object = {}): object {
  const pad = (name: string, text: string) =>
    name.endsWith('-bin') ? Buffer.from(text, 'base64').toString('base64') : text;
  return Object.fromEntries(Object.entries(fields).map(([name, text]) => [name, pad(name, text)]));
}

/** The trace must tell of this one call what its caller saw. */
export async function expectRecorded(
  trace: Trace,
  call: Call,
  expected: Partial<Record<keyof Outcome, object>>,
): Promise<void> {
  if (call.cancels)
    await trace.waitFor({ url: `/${call.method}`, kind: 'request', outcome: 'aborted' }, PATIENCE);
  await trace.settled({ ...PATIENCE, quietFor: 0 });
  const calls = callsIn(trace);
  expect(calls.map(({ request }) => request.url)).toEqual([`/${call.method}`]);
  const [{ request, reply, sent, received }] = calls;

  expect(request.operation).toBe(call.method.split('.').at(-1));
  expect(padded(request.headers)).toMatchObject(call.metadata ?? {});
  expect(valuesOf(sent)).toMatchObject(call.messages);
  expect(trace).toBeValid();
  expect({
    headers: reply?.headers,
    messages: valuesOf(received),
    status: reply?.failed ? statusOf(reply.body?.value) : { code: reply ? status.OK : status.CANCELLED },
    trailers: padded(reply?.trailers),
  }).toMatchObject(expected);
  if (call.compresses) expect(reply?.headers['grpc-encoding']).toBe('gzip');
}
