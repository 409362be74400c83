import { randomUUID } from 'node:crypto';
import { ProtocolError } from '@rehearsal/support';
import type { WireMessage } from './wire';

function readHeaders(block: string): Record<string, string> {
  const lines = block.replace(/\r?\n[ \t]+/g, ' ').split(/\r?\n/);
  return Object.fromEntries(
    lines
      .filter((line) => line.includes(':'))
      .map((line) => [
        line.slice(0, line.indexOf(':')).trim().toLowerCase(),
        line.slice(line.indexOf(':') + 1).trim(),
      ]),
  );
}

function undoTransferEncoding(body: Buffer, encoding = ''): Buffer {
  if (/^base64$/i.test(encoding)) return Buffer.from(body.toString('latin1'), 'base64');
  if (!/^quoted-printable$/i.test(encoding)) return body;
  const unfolded = body.toString('latin1').replace(/=[ \t]*\r?\n/g, '');
  return Buffer.from(
    unfolded.replace(/=([\dA-F]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );
}

function readPart(part: Buffer, lineBreak: string): WireMessage {
  const hasHeaders = part.toString('latin1', 0, lineBreak.length) !== lineBreak;
  const blankLine = hasHeaders ? part.indexOf(lineBreak + lineBreak) : -lineBreak.length;
  const headersEnd = hasHeaders && blankLine < 0 ? part.length : blankLine;
  const headers = readHeaders(part.toString('utf8', 0, Math.max(headersEnd, 0)));
  const body = part.subarray(headersEnd + 2 * lineBreak.length);
  return { headers, body: undoTransferEncoding(body, headers['content-transfer-encoding']) };
}

/** The next delimiter line at or after `from`: the boundary may also occur inside a line of content. */
function findDelimiter(
  bytes: Buffer,
  dashes: string,
  from: number,
): { start: number; rest: string } | undefined {
  for (let start = bytes.indexOf(dashes, from); start >= 0; start = bytes.indexOf(dashes, start + 1)) {
    const after = start + Buffer.byteLength(dashes);
    const rest = /^(--|[ \t]*\r?\n)/.exec(bytes.toString('latin1', after, after + 80))?.[0];
    if (rest !== undefined && (start === 0 || bytes[start - 1] === 0x0a)) return { start, rest };
  }
  return undefined;
}

/** Splits a MIME multipart body, as MTOM and form data use. Throws `ProtocolError`. */
export function readMultipart(bytes: Buffer, boundary: string | undefined): WireMessage[] {
  if (!boundary) throw new ProtocolError('The multipart Content-Type names no boundary.');
  const dashes = `--${boundary}`;
  let delimiter = findDelimiter(bytes, dashes, 0);
  if (delimiter === undefined)
    throw new ProtocolError(`The multipart body lacks its boundary "${boundary}".`);
  const lineBreak = delimiter.rest.endsWith('\r\n') ? '\r\n' : '\n';
  const parts: WireMessage[] = [];
  while (delimiter.rest !== '--') {
    const start = delimiter.start + Buffer.byteLength(dashes) + delimiter.rest.length;
    delimiter = findDelimiter(bytes, dashes, start);
    if (delimiter === undefined)
      throw new ProtocolError('The multipart body ends before its closing boundary.');
    const hasReturn = lineBreak === '\r\n' && bytes[delimiter.start - 2] === 0x0d;
    parts.push(
      readPart(bytes.subarray(start, Math.max(start, delimiter.start - (hasReturn ? 2 : 1))), lineBreak),
    );
  }
  return parts;
}

export function writeMultipart(parts: readonly WireMessage[]): { boundary: string; body: Buffer } {
  const boundary = `rehearsal-${randomUUID()}`;
  const chunks = parts.flatMap(({ headers, body }) => {
    const lines = Object.entries(headers).map(([name, value]) =>
      `${name}: ${String(value)}`.replace(/[\r\n]/g, ' '),
    );
    return [Buffer.from([`--${boundary}`, ...lines, '', ''].join('\r\n')), body, Buffer.from('\r\n')];
  });
  return { boundary, body: Buffer.concat([...chunks, Buffer.from(`--${boundary}--\r\n`)]) };
}
