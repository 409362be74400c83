import { rehearsal } from '../cli/rehearsal';
import { fixture } from './documents';

test("describe shows each operation's action, channel and bindings", async () => {
  const { stdout } = await rehearsal(['describe', fixture('billing-2.json'), '--brief']);

  expect(stdout.trim().split('\n')).toEqual([
    'Billing (EVENTS, 2 operations)',
    '',
    'invoiceIssued  send invoice.{kind}.issued',
    '  exchange: billing',
    '',
    'remind  receive reminders',
    '  queue: billing-reminders',
  ]);
});

test('it lists the messages of an operation that has several, and samples the first', async () => {
  const { stdout } = await rehearsal(['describe', fixture('warehouse-2.yaml'), 'stockChanged']);

  expect(stdout).toContain(
    '  messages: added, removed\n  request: { "sku": "TEA-001", "shelf": 4, "added": 12 }',
  );
});
