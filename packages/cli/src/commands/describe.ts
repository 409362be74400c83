import { defineCommand, EXIT } from '../command';
import { describeContract, formatContract } from '../descriptions/contract-description';
import { CONTRACT_FLAGS, contractFrom } from '../flags/contract-flags';

export const describe = defineCommand({
  name: 'describe',
  summary: "Show a contract's operations with sample messages, or a model's interactions",
  arguments: ['<contract or model>', '[operation]'],
  flags: {
    brief: { type: 'boolean', help: 'Leave the sample messages out' },
    seed: { type: 'integer', value: 'N', help: 'Another seed gives other samples (default: 1)' },
    ...CONTRACT_FLAGS,
  },
  examples: [
    'describe store.wsdl',
    'describe http://localhost:8081/openapi.json getAccount --json',
    'describe market.bpmn',
  ],

  async run([source, operation], flags, terminal) {
    const description = describeContract(await contractFrom(source, flags), { ...flags, operation });
    terminal.result(description, () => formatContract(description));
    return EXIT.success;
  },
});
