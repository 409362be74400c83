import { UsageError } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { describeContract, formatContract } from '../descriptions/contract-description';
import { describeModel, formatModel, isModelFile } from '../descriptions/model-description';
import { CONTRACT_FLAGS, contractFrom } from '../flags/contract-flags';
import { MODEL_FLAGS, modelFrom } from '../flags/model-flags';

export const describe = defineCommand({
  name: 'describe',
  summary: "Show a contract's operations with sample messages, or a model's interactions",
  arguments: ['<contract or model>', '[operation]'],
  flags: {
    brief: { type: 'boolean', help: 'Leave the sample messages out' },
    seed: { type: 'integer', value: 'N', help: 'Another seed gives other samples (default: 1)' },
    diagram: MODEL_FLAGS.diagram,
    ...CONTRACT_FLAGS,
  },
  examples: [
    'describe store.wsdl',
    'describe http://localhost:8081/openapi.json getAccount --json',
    'describe market.bpmn',
  ],

  async run([source, operation], flags, terminal) {
    if (await isModelFile(source)) {
      if (operation !== undefined)
        throw new UsageError('A model has no operations to pick. To pick a diagram, use --diagram.');
      const model = describeModel(await modelFrom(source, flags));
      terminal.result(model, () => formatModel(model));
      return EXIT.success;
    }
    const description = describeContract(await contractFrom(source, flags), { ...flags, operation });
    terminal.result(description, () => formatContract(description));
    return EXIT.success;
  },
});
