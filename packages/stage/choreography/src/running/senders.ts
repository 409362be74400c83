import type { ServicePlan } from '../definition/service-plan';
import type { Part } from './part';
import type { Routes } from './routes';
import type { Services } from './services';

/** Finds out which service has called at an entrance, and leads it to its own edge. */
export class Senders implements Part {
  constructor(
    readonly plans: readonly ServicePlan[],
    readonly routes: Routes,
    readonly services: Services,
  ) {}

  close(): void {}
}
