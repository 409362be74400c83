import { once } from 'node:events';
import { connect } from 'node:http2';
import { gunzipSync, gzipSync } from 'node:zlib';
import { definitionOf } from './stacks';

export interface Flagged {
  readonly isCompressed: boolean;
  readonly message: object;
}

/** A call in bare HTTP/2, since no stack's client both sets and shows the compressed flag of each message. */
export async function flaggedCall(
  url: string,
  method: string,
  ...requests: Flagged[]
): Promise<{ code: number; replies: Flagged[] }> {
  const { path, requestSerialize, responseDeserialize } = definitionOf(method);
  const session = connect(url);
  const stream = session.request({
    ...{ ':method': 'POST', ':path': path, 'content-type': 'application/grpc', te: 'trailers' },
    ...{ 'grpc-encoding': 'gzip', 'grpc-accept-encoding': 'gzip' },
  });
  const [fields, chunks] = [{}, [] as Buffer[]];
  for (const event of ['response', 'trailers']) stream.on(event, (more) => Object.assign(fields, more));
  stream.on('data', (chunk) => chunks.push(chunk));
  for (const { isCompressed, message } of requests) {
    const bytes = isCompressed ? gzipSync(requestSerialize(message)) : requestSerialize(message);
    const prefix = Buffer.from([Number(isCompressed), 0, 0, 0, 0]);
    prefix.writeUInt32BE(bytes.length, 1);
    stream.write(Buffer.concat([prefix, bytes]));
  }
  await once(stream.end(), 'end').finally(() => session.close());

  const replies: Flagged[] = [];
  for (let rest = Buffer.concat(chunks); rest.length > 0; rest = rest.subarray(5 + rest.readUInt32BE(1))) {
    const [isCompressed, bytes] = [rest[0] === 1, rest.subarray(5, 5 + rest.readUInt32BE(1))];
    replies.push({ isCompressed, message: responseDeserialize(isCompressed ? gunzipSync(bytes) : bytes) });
  }
  return { code: Number(fields['grpc-status']), replies };
}
