import type { ContractDifference } from './findings';

/** One line for each difference, under its operation. */
export function formatContractDifferences(differences: readonly ContractDifference[]): string {
  const lines = new Map<string, string[]>();
  for (const { operation, path, message } of differences) {
    lines.set(operation, [...(lines.get(operation) ?? []), path === '' ? message : `${path}: ${message}`]);
  }
  return [...lines].map(([operation, own]) => [operation, ...own].filter(Boolean).join('\n  ')).join('\n\n');
}
