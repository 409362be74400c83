import path from 'node:path';
import { Role, Service, type StartService } from 'choreo-rehearsal';

export const KITCHEN_CONTRACT = path.join(__dirname, 'fixtures/kitchen.asyncapi.yaml');
export const KITCHEN_DESCRIPTOR = path.join(__dirname, 'fixtures/kitchen.yaml');
export const KITCHEN = new Role('kitchen', KITCHEN_CONTRACT);

const { start } = jest.requireActual<{ start: StartService }>('./fixtures/kitchen.cjs');

export function kitchen(fault = '', contract?: string): Service {
  return new Service(contract, {
    name: 'kitchen',
    start,
    env: { BROKER_URL: '${events.url}', FAULT: fault },
  });
}
