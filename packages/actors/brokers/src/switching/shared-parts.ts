import type { Adapter } from '../adapter';
import type { EventNames } from '../recording/event-names';
import type { EventRegister } from '../recording/event-register';
import type { Payloads } from '../recording/payloads';
import type { Questions } from '../recording/questions';
import type { MockConsumers } from '../routing/mock-consumers';
import type { Router } from '../routing/router';

/** What an event's way into the broker and its way out both use. */
export interface SharedParts {
  readonly adapter: Adapter;
  readonly payloads: Payloads;
  readonly names: EventNames;
  readonly register: EventRegister;
  readonly questions: Questions;
  readonly mocks: MockConsumers;
  readonly router: Router;
}
