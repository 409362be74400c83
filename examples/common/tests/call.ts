import type { RSClient, Run } from 'choreo-rehearsal';

/** These services publish before they reply or acknowledge, so there is no gap to wait out. */
export const SETTLE = { quietFor: 0, timeout: 30_000 };

/** For the examples' tests: the body of a successful call, once all the events that it set off have been handled. */
export async function call<Body>(run: Run, role: string, operation: string, input?: object): Promise<Body> {
  const { status, body } = await attempt<Body>(run, role, operation, input);
  if (status >= 400) throw new Error(`${operation} gave ${status}: ${JSON.stringify(body)}`);
  return body;
}

/** Like `call`, for one that may be refused: the status and the body. */
export async function attempt<Body>(
  run: Run,
  role: string,
  operation: string,
  input?: object,
): Promise<{ status: number; body: Body }> {
  const { status, body } = await run.client<RSClient>(role).request(operation, input);
  if (status >= 500) throw new Error(`${operation} broke down with ${status}: ${JSON.stringify(body.value)}`);
  await run.settled(SETTLE);
  return { status, body: body.value as Body };
}
