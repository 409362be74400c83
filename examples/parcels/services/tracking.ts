import { EventEmitter } from 'node:events';
import { promisify } from 'node:util';
import {
  Server,
  ServerCredentials,
  status,
  type sendUnaryData,
  type ServerUnaryCall,
  type ServerWritableStream,
} from '@grpc/grpc-js';
import { connectBroker } from '../../common/connect-broker';
import type { Envelope, Environment, Started } from '../../common/event-service';
import { loadService } from './lib/load-service';

const NOT_FOUND = { code: status.NOT_FOUND, details: 'No parcel has this id.' };

interface Step {
  readonly id: string;
  readonly stage: 'BOOKED' | 'ON_ITS_WAY' | 'DELIVERED';
}

export async function start({ PORT, BROKER_URL }: Environment): Promise<Started> {
  if (!PORT || !BROKER_URL) throw new Error('tracking needs PORT and BROKER_URL.');
  const parcels = new Map<string, Step[]>();
  const scans = new EventEmitter();
  const server = new Server();

  server.addService(loadService(__dirname, 'Tracking').service, {
    Scan({ request: step }: ServerUnaryCall<Step, Step>, reply: sendUnaryData<Step>) {
      const steps = parcels.get(step.id);
      if (steps === undefined) return reply(NOT_FOUND);
      steps.push(step);
      scans.emit(step.id, step);
      reply(null, step);
    },
    Follow(call: ServerWritableStream<{ id: string }, Step>) {
      const { id } = call.request;
      const steps = parcels.get(id);
      if (steps === undefined) return void call.emit('error', NOT_FOUND);
      const tell = (step: Step): void => {
        if (!call.writableEnded) call.write(step);
        if (step.stage === 'DELIVERED') call.end();
      };
      scans.on(id, tell);
      call.once('close', () => scans.off(id, tell));
      steps.forEach(tell);
    },
  });

  const broker = await connectBroker(BROKER_URL, 'tracking', undefined);
  await broker.consume(['ParcelBooked'], (payload) => {
    const { correlationId: id } = JSON.parse(payload) as Envelope;
    // A broker delivers at least once.
    if (!parcels.has(id)) parcels.set(id, [{ id, stage: 'BOOKED' }]);
    return true;
  });
  await promisify(server.bindAsync.bind(server))(`127.0.0.1:${PORT}`, ServerCredentials.createInsecure());
  return {
    reset: () => parcels.clear(),
    async stop() {
      server.forceShutdown();
      await broker.close();
    },
  };
}
