import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';

/** One call by Node's own client. */
export async function ask(
  url: string,
  method = 'GET',
  headers: http.OutgoingHttpHeaders = {},
  body?: string,
) {
  const request = http.request(url, { method, headers, agent: false, maxHeaderSize: 200_000 });
  const [response] = (await once(request.end(body), 'response')) as [http.IncomingMessage];
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

/** Gives a function that writes an OpenAPI document with these paths, and returns its file. */
export function useContracts(): (paths: object) => string {
  const folder = mkdtempSync(path.join(tmpdir(), 'contracts-'));
  let count = 0;
  afterAll(() => rmSync(folder, { recursive: true }));
  return (paths) => {
    const file = path.join(folder, `${++count}.json`);
    writeFileSync(file, JSON.stringify({ openapi: '3.0.3', info: { title: 'Notes', version: '1' }, paths }));
    return file;
  };
}
