import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';

/** The headers that the manual's table says may differ. */
export const MAY_DIFFER = ['Connection', 'Keep-Alive'];

const LOOK = {
  method: 'GET',
  target: '/seen',
  headers: [],
  framing: 'none',
  content: { piece: '', times: 0 },
};

function withoutAllowed(headers) {
  return headers.filter(
    ([name]) => !MAY_DIFFER.some((allowed) => allowed.toLowerCase() === name.toLowerCase()),
  );
}

function shortened(text) {
  return text.length > 200 ? `${text.length} bytes, ${createHash('sha1').update(text).digest('hex')}` : text;
}

/** Takes out what differs between two direct runs too. The address that was dialled becomes `<dialled>`. */
function comparable(observed, dialled: URL) {
  return JSON.parse(JSON.stringify(observed), (name, value) => {
    if (name === 'headers') return withoutAllowed(value);
    if (typeof value !== 'string') return value;
    return shortened(
      value
        .replaceAll(dialled.host, '<dialled>')
        .replace(/\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT/, '<date>')
        .replace(/0{12}\d{8}/g, '<boundary>'),
    );
  });
}

async function inTime(call) {
  const waiting = new AbortController();
  const silence = setTimeout(10_000, 'no reply', waiting).catch(() => {});
  return Promise.race([call, silence]).finally(() => waiting.abort());
}

/** What the callers and the server see of a conversation with `dialled`, which is the server or leads to it. */
export async function observe(conversation, callerOf, dialled: URL, server: URL) {
  const callers = [callerOf(dialled), callerOf(dialled)];
  const witness = callerOf(server);
  try {
    const replies = [];
    for (const { caller, request } of conversation) replies.push(await inTime(callers[caller].call(request)));
    const received = JSON.parse((await witness.call({ ...LOOK, trailers: [], manner: 'keep' })).body);
    return comparable({ replies, received }, dialled);
  } finally {
    for (const caller of [...callers, witness]) caller.close();
  }
}
