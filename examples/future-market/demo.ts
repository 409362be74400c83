import path from 'node:path';
import { Choreography, loadRules, writeReport } from 'choreo-rehearsal';

interface PriceList {
  listId: string;
  total: number;
}

async function main(): Promise<void> {
  const market = await Choreography.load(path.join(__dirname, 'future-market.yaml'));
  const run = await market.enact();
  try {
    const customer = run.client('customer');
    const prices = await customer.request('getPriceOfProductList', { products: ['milk', 'coffee'] });
    const { listId, total } = prices.value as PriceList;
    await customer.request('purchase', { listId, account: 'account-1', address: '1 Main Street' });
    await run.settled();
    run.verify();

    console.log(`A shopper bought milk and coffee for ${total.toFixed(2)}. The services exchanged:\n`);
    console.log(String(run.trace));
    console.log(`\nAgainst the BPMN model, the verdict is: ${run.model.check(run.trace).verdict}.`);

    const report = await writeReport('.rehearsal/future-market.html', {
      title: 'Future Market',
      traces: { 'A shopper buys milk and coffee': run.trace.snapshot() },
      model: run.model,
      rules: await loadRules(path.join(__dirname, 'future-market.rules.yaml')),
    });
    console.log(`\nReport: ${report}`);
  } finally {
    await run.stop();
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
