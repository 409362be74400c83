import type { Message, Trace } from 'choreo-rehearsal';

function useMessage(message: Message): string[] {
  const { body, soapHeaders, violations, note, conversation } = message;
  const items = [body ?? [], Object.values(soapHeaders)].flat();
  // Much is decoded only when it is first asked for.
  JSON.stringify([message, String(message), conversation, items.map((item) => [item.value, String(item)])]);
  return [...violations.map((violation) => violation.message), ...(note === undefined ? [] : [note])];
}

/** Reads all that a trace has to say, and gives its complaints. */
export function useTrace(trace: Trace): string[] {
  return trace.messages.flatMap(useMessage);
}
