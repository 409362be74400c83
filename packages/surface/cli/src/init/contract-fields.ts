import type { NewRole } from './cast-roles';
import { list, oneOrList } from './yaml-scalar';

/** What a role's line in the descriptor says of its contracts. */
export function contractFields({ contracts }: NewRole): string[] {
  if (contracts.length === 0) return [];
  const importPaths = contracts.flatMap((contract) => contract.importPaths ?? []);
  return [
    `contract: ${oneOrList(contracts.map(({ source }) => source))}`,
    ...(importPaths.length > 0 ? [`importPaths: ${list(importPaths)}`] : []),
    'fallback: sample',
  ];
}
