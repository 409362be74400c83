import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';

const LOOK = {
  method: 'GET',
  target: '/seen',
  headers: [],
  framing: 'none',
  content: { piece: '', times: 0 },
};

/** The one difference in the manual's table that this traffic meets: the way in which Node writes HTTP/2 headers. */
export const ALLOWED = 'repeats of a name are sent together';

function inNodeOrder(headers) {
  const byName = {};
  for (const [name, value] of headers) (byName[name] ??= []).push(value);
  if (byName['content-encoding']) byName['content-encoding'] = [byName['content-encoding'].join(', ')];
  return Object.entries(byName);
}

function shortened(text) {
  return text.length > 200 ? `${text.length} bytes, ${createHash('sha1').update(text).digest('hex')}` : text;
}

/** Takes out what differs between two direct runs too. The address that was dialled becomes `<dialled>`. */
function comparable(observed, dialled: URL) {
  const isHttp2 = observed.replies.some(({ heads }) => heads?.[0]?.line === 'HTTP/2');
  return JSON.parse(JSON.stringify(observed), (name, value) => {
    if (isHttp2 && (name === 'headers' || name === 'trailers')) return inNodeOrder(value);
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
