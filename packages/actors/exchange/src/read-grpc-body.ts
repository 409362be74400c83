import { messageSizeAt, PREFIX_BYTES } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import { readBody, type BodyEnd, type ServedCall } from '@rehearsal/transport';

/** A cancellation that passes an interceptor takes longer than a ping to that. */
const CANCEL_GRACE = 50;

/** Like `readBody`, for a call with one message, which is refused from its stated length if that is too large. */
export function readGrpcBody(
  call: ServedCall,
  maxBytes: number,
  done: (body: Buffer, end: BodyEnd) => void,
): void {
  const gathered = (body: Buffer, end: BodyEnd): void => {
    if (body.length > 0 || end !== 'whole') return done(body, end);
    // grpc-js ends a request in good order just before it cancels, even if the message has not gone.
    clock.after(CANCEL_GRACE, () => {
      void call.connection.catchUp().then(() => done(body, call.isAborted ? 'cut-off' : end));
    });
  };
  readBody(call, PREFIX_BYTES + maxBytes, gathered, messageSizeAt);
}
