import { credentials, Metadata, status, type ServiceError } from '@grpc/grpc-js';
import { EventService, type Environment, type Request, type Started } from '../../common/event-service';
import { loadService } from './lib/load-service';

const MOST_TRIES = 2;
const QUOTE_TIMEOUT = 5000;

interface Parcel {
  readonly postcode: string;
  readonly grams: number;
}

export async function start(env: Environment): Promise<Started> {
  const service = new EventService('desk', __dirname, env);
  const Rates = loadService(__dirname, 'Rates');
  const rates = new Rates(env.RATES_ADDR ?? '', credentials.createInsecure());
  const booked = new Set<string>();

  function quote(parcel: Parcel, traceparent: unknown, tries = MOST_TRIES): Promise<number | ServiceError> {
    const metadata = new Metadata();
    if (typeof traceparent === 'string') metadata.set('traceparent', traceparent);
    const deadline = Date.now() + QUOTE_TIMEOUT;
    return new Promise((resolve) => {
      rates.Quote?.(
        parcel,
        metadata,
        { deadline },
        (error: ServiceError | null, price: { cents: number }) => {
          const isWorthRetrying = error?.code === status.UNAVAILABLE && tries > 1;
          resolve(isWorthRetrying ? quote(parcel, traceparent, tries - 1) : (error ?? price.cents));
        },
      );
    });
  }

  service.serve('book', async ({ body, headers }: Request<Parcel>) => {
    const cents = await quote(body, headers.traceparent);
    if (typeof cents !== 'number')
      return { status: cents.code === status.OUT_OF_RANGE ? 422 : 503, body: { message: cents.details } };
    const id = `parcel-${booked.size + 1}`;
    booked.add(id);
    return { status: 201, body: { id, cents }, event: { type: 'ParcelBooked', correlationId: id } };
  });

  const started = await service.start(booked);
  return { ...started, stop: () => started.stop().finally(() => rates.close()) };
}
