import { Pool } from 'undici';
import { callRepeatedly, CONNECTIONS, SOAP_HEADERS, type Workload } from './workload';

// mockttp takes a caller for itself when one of its own connections has the same address and port.
const SENDER = process.platform === 'linux' ? '127.0.0.2' : undefined;

/** Sends the workload's request over kept-alive connections, and insists on the right replies. */
export async function postBatch(url: string, { requestXml, batch }: Workload, count = batch): Promise<void> {
  const { origin, pathname: path } = new URL(url);
  const pool = new Pool(origin, { connections: CONNECTIONS, localAddress: SENDER });
  const body = Buffer.from(requestXml);
  await callRepeatedly(count, async () => {
    const reply = await pool.request({ path, method: 'POST', headers: SOAP_HEADERS, body });
    const text = await reply.body.text();
    if (reply.statusCode !== 200 || !text.includes('>order-1<'))
      throw new Error(`${url} answered ${text.slice(0, 500)}`);
  });
  await pool.close();
}
