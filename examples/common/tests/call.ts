import type { RSClient, Run } from 'choreo-rehearsal';

/** For the examples' tests: the body of a successful call, once all the events that it set off have been handled. */
export async function call<Body>(run: Run, role: string, operation: string, input?: object): Promise<Body> {
  const { status, body } = await run.client<RSClient>(role).request(operation, input);
  if (status >= 400) throw new Error(`${operation} gave ${status}: ${JSON.stringify(body.value)}`);
  // These services publish before they reply or acknowledge, so there is no gap to wait out.
  await run.settled({ quietFor: 0, timeout: 30_000 });
  return body.value as Body;
}
