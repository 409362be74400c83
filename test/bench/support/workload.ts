/** Benchmarks run from the repository's root. */
export const STORE = 'docs/samples/store.wsdl';

export const CONNECTIONS = 32;
export const SOAP_HEADERS = { 'content-type': 'text/xml; charset=utf-8', soapaction: '"urn:store:order"' };

export interface Workload {
  readonly label: string;
  /** How many calls make one measurement. */
  readonly batch: number;
  readonly request: object;
  readonly reply: object;
  readonly requestXml: string;
  readonly replyXml: string;
}

function envelope(name: string, content: string): string {
  const body = `<soap:Body><${name} xmlns="urn:store">${content}</${name}></soap:Body>`;
  return `<?xml version="1.0" encoding="UTF-8"?><soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">${body}</soap:Envelope>`;
}

function order(label: string, lineCount: number, batch: number): Workload {
  const lines = Array.from({ length: lineCount }, (_, index) => ({
    name: `product ${index}`,
    quantity: index + 1,
  }));
  const xml = lines
    .map(({ name, quantity }) => `<lines><name>${name}</name><quantity>${quantity}</quantity></lines>`)
    .join('');
  return {
    label,
    batch,
    request: { customer: 'Ana', lines },
    reply: { orderId: 'order-1', total: 9.5, lines },
    requestXml: envelope('order', `<customer>Ana</customer>${xml}`),
    replyXml: envelope('orderResponse', `<orderId>order-1</orderId><total>9.5</total>${xml}`),
  };
}

/** One document/literal operation, whose request and reply are each of about this size. */
const WORKLOADS = [order('400 B', 3, 4000), order('100 KB', 1540, 64)];

export function workloadNamed(label: string | undefined): Workload {
  const found = WORKLOADS.find((workload) => workload.label === label);
  if (found === undefined) throw new Error(`There is no workload "${label}".`);
  return found;
}

/** All, or the one that the command line names, as in `npm run bench -- mock "100 KB"`. */
export function chosenWorkloads(): Workload[] {
  return process.argv[2] === undefined ? WORKLOADS : [workloadNamed(process.argv[2])];
}

/** Makes `count` calls, `CONNECTIONS` at a time. */
export async function callRepeatedly(count: number, call: () => Promise<unknown>): Promise<void> {
  let left = count;
  const lane = async (): Promise<void> => {
    while (left-- > 0) await call();
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, lane));
}
