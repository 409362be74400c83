import { connect } from 'node:net';
import { authorityOf, LOOPBACK, type Place, type RedirectTable } from '../table';

/** Asks the gateway for a place that it will refuse, so that the run knows before the caller gets its error. */
export function reportRefusal(
  { gateway = 0 }: RedirectTable,
  place: Place,
  code: string,
  refused: (error: Error) => void,
): void {
  let reply = '';
  connect(gateway, LOOPBACK)
    .on('data', (chunk) => (reply += chunk.toString()))
    .on('error', () => undefined)
    .on('close', () => {
      const reason = reply.split('\r\n\r\n')[1] ?? authorityOf(place);
      refused(Object.assign(new Error(`${code}: ${reason}`), { code, hostname: place.host }));
    })
    .write(`CONNECT ${encodeURI(authorityOf(place)).replace(/%5B(.*)%5D/, '[$1]')} HTTP/1.1\r\n\r\n`);
}
