import type { Relation, Run } from 'choreo-rehearsal';
import { messageRelations as moneyMessages } from '../../../../examples/money-transfer/tests/relations/over-messages';
import { publishedRelations as moneyPublished } from '../../../../examples/money-transfer/tests/relations/published';
import { messageRelations as ordersMessages } from '../../../../examples/orders/tests/relations/over-messages';
import { publishedRelations as ordersPublished } from '../../../../examples/orders/tests/relations/published';
import { messageRelations as restaurantsMessages } from '../../../../examples/restaurants/tests/relations/over-messages';
import { publishedRelations as restaurantsPublished } from '../../../../examples/restaurants/tests/relations/published';
import { moneyTransferTest } from './oracles/money-transfer';
import { ordersTest } from './oracles/orders';
import type { RandomTest } from './oracles/random-test';
import { restaurantsTest } from './oracles/restaurants';

export interface Subject {
  /** Its folder under examples/. */
  readonly name: string;
  readonly services: readonly string[];
  readonly oracle: RandomTest;
  readonly published: (run: Run) => Relation[];
  readonly overMessages: (run: Run) => Relation[];
}

export const SUBJECTS: readonly Subject[] = [
  {
    name: 'money-transfer',
    services: ['accounts', 'transfers', 'view'],
    oracle: moneyTransferTest,
    published: moneyPublished,
    overMessages: moneyMessages,
  },
  {
    name: 'restaurants',
    services: ['command', 'view'],
    oracle: restaurantsTest,
    published: restaurantsPublished,
    overMessages: restaurantsMessages,
  },
  {
    name: 'orders',
    services: ['customers', 'orders'],
    oracle: ordersTest,
    published: ordersPublished,
    overMessages: ordersMessages,
  },
];
