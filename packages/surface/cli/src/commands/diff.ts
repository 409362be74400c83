import { formatContractDifferences } from '@rehearsal/contract';
import { compareContracts } from '@rehearsal/contracts';
import { plural } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { CONTRACT_FLAGS, contractFrom } from '../flags/contract-flags';

export const diff = defineCommand({
  name: 'diff',
  summary: 'Check that a new contract can stand in for an old one',
  arguments: ['<old>', '<new>'],
  details:
    'It must accept every request that the old one allows, and return only what the old one allows.\n' +
    'Of events, it must receive all that the old one receives, and send only what the old one allows.',
  flags: CONTRACT_FLAGS,
  examples: [
    'diff store-v1.wsdl store-v2.wsdl',
    "diff roles/store.wsdl 'http://localhost:8080/store?wsdl' --json",
  ],

  async run([oldSource, newSource], flags, terminal) {
    const before = await contractFrom(oldSource, flags);
    const after = await contractFrom(newSource, flags);
    const differences = compareContracts(before, after);
    const compatible = differences.length === 0;
    terminal.result({ compatible, differences }, () =>
      compatible
        ? `Compatible: the new contract can stand in for the old one, in ${plural(before.operations.length, 'operation')}.`
        : `${plural(differences.length, 'breaking change')}:\n\n${formatContractDifferences(differences)}`,
    );
    return compatible ? EXIT.success : EXIT.failedCheck;
  },
});
