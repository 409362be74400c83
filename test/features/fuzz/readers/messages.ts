import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { loadContract, RSClient, RSMock, WSClient, WSMock } from 'choreo-rehearsal';
import { ENCODED, envelope, LIBRARY, send, SOAP_12 } from '../../../support/soap-rig';
import type { Reader } from '../fuzz';
import { mutateBytes } from '../mutations/mutate-bytes';
import { mutateJson } from '../mutations/mutate-data';
import { mutateXml } from '../mutations/mutate-xml';
import type { SeededRandom } from '../mutations/mutation';
import { useTrace } from './use-trace';

const SAMPLES = path.resolve(__dirname, '../../../../docs/samples');
const STORE = path.join(SAMPLES, 'store.wsdl');

interface Payload {
  readonly type: string;
  readonly body: Buffer;
}

/** A request as it goes to a mock, or a reply as it goes to a client. */
interface Sample extends Payload {
  deliver(payload: Payload): Promise<string[]>;
}

function spoil({ type, body }: Payload, random: SeededRandom): Payload {
  if (random.chance(0.15)) {
    const spoilt = mutateBytes(Buffer.from(type), random).toString('latin1');
    return { type: spoilt.replace(/[^ -~]/g, '?'), body };
  }
  const mutate = /^multipart/.test(type) ? mutateBytes : /json/.test(type) ? mutateJson : mutateXml;
  return { type, body: mutate(body, random) };
}

/** A mock and a client of one contract, and a server that answers the client with whatever it is told to. */
class Bench {
  readonly samples: Sample[] = [];
  readonly #cleanUps: (() => Promise<unknown>)[] = [];

  async add(
    file: string,
    options: { port?: string; mtom?: boolean } = {},
    faults: string[] = [],
  ): Promise<void> {
    const contract = await loadContract(file);
    const [Mock, Client] = contract.protocol === 'soap' ? [WSMock, WSClient] : [RSMock, RSClient];
    const mock = await new Mock('fuzzed', contract, { fallback: 'sample' }).start();
    let reply: Payload & { status: number };
    const server = http.createServer((incoming, outgoing) => {
      incoming.resume().on('end', () => {
        outgoing.writeHead(reply.status, { 'content-type': reply.type }).end(reply.body);
      });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const client = new Client(contract, { endpoint, timeout: 30_000, ...options });
    this.#cleanUps.push(() => Promise.all([mock.stop(), client.close(), once(server.close(), 'close')]));

    for (const operation of contract.operations) {
      const input = operation.sample('request');
      const answer = await client.with({ endpoint: mock.url }).exchange(operation.name, input);
      const { method, url = '', headers, raw } = answer.answers ?? answer;
      const call = (status: number) => async (payload: Payload) => {
        reply = { ...payload, status };
        client.reset();
        await client.request(operation.name, input);
        return useTrace(client.trace);
      };
      const post = async ({ type, body }: Payload): Promise<string[]> => {
        mock.reset();
        const sent = { ...(headers.soapaction && { soapaction: headers.soapaction }), 'content-type': type };
        const { status, text } = await send(new URL(url, mock.url).href, body, sent, method);
        return [...useTrace(mock.trace), ...(status < 400 ? [] : [text])];
      };
      this.#keep(headers['content-type'], raw, post);
      this.#keep(answer.headers['content-type'], answer.raw, call(answer.status ?? 200));
      for (const fault of faults.splice(0)) this.#keep('text/xml', Buffer.from(fault), call(500));
    }
  }

  reader(wanted: RegExp): Reader {
    const samples = this.samples.filter(({ type }) => wanted.test(type));
    return {
      draw(random) {
        const sample = random.pick(samples);
        const payload = spoil(sample, random);
        return { input: payload.body, read: () => sample.deliver(payload) };
      },
      [Symbol.asyncDispose]: async () => void (await Promise.all(this.#cleanUps.map((end) => end()))),
    };
  }

  #keep(type: unknown, body: Buffer, deliver: Sample['deliver']): void {
    if (body.length > 0) this.samples.push({ type: String(type), body, deliver });
  }
}

const DETAIL = '<UnknownProduct xmlns="urn:store"><name>tea</name></UnknownProduct>';
const FAULT_11 = `<e:Fault><faultcode>e:Client</faultcode><faultstring>No</faultstring><detail>${DETAIL}</detail></e:Fault>`;
const FAULT_12 =
  '<e:Fault><e:Code><e:Value>e:Sender</e:Value><e:Subcode><e:Value>e:Other</e:Value></e:Subcode></e:Code>' +
  `<e:Reason><e:Text xml:lang="en">No</e:Text></e:Reason><e:Detail>${DETAIL}</e:Detail></e:Fault>`;

export async function envelopes(): Promise<Reader> {
  const bench = new Bench();
  await bench.add(STORE, { port: 'Soap12' }, [envelope(FAULT_11), envelope(FAULT_12, { version: SOAP_12 })]);
  for (const file of [LIBRARY, ENCODED, path.join(SAMPLES, 'orders.wsdl')]) await bench.add(file);
  return bench.reader(/^[\w/+]*xml/);
}

export async function multipart(): Promise<Reader> {
  const bench = new Bench();
  await bench.add(path.join(SAMPLES, 'archive.wsdl'), { mtom: true });
  await bench.add(path.join(SAMPLES, 'shelter.yaml'));
  return bench.reader(/^multipart/);
}

export async function jsonBodies(): Promise<Reader> {
  const bench = new Bench();
  for (const file of ['shelter.yaml', 'orders.openapi.yaml']) await bench.add(path.join(SAMPLES, file));
  return bench.reader(/json/);
}
