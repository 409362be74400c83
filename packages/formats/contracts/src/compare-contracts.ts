import {
  Findings,
  type Contract,
  type ContractDifference,
  type Operation,
  type Sides,
} from '@rehearsal/contract';
import { nearName } from '@rehearsal/support';
import { formatNamed } from './formats';

function absenceOf(
  operation: Operation,
  expected: Contract,
  actual: Contract,
  sides: Sides,
): ContractDifference[] {
  const findings = new Findings(operation.name, sides);
  const format = formatNamed(expected.format);
  const added = actual.operations.filter((other) => format.counterpartsOf(other, expected).length === 0);
  const nearestName = nearName(
    operation.name,
    added.map(({ name }) => name),
  );
  const near =
    added.find(({ name }) => name === operation.name) ?? added.find(({ name }) => name === nearestName);
  // Two gRPC methods of one name differ in their packages, which only their longest names have.
  const label = ({ name, names, route }: Operation): string =>
    route ??
    (near?.name === operation.name ? names.reduce((a, b) => (b.length > a.length ? b : a), name) : name);
  findings.add(
    '',
    `has the operation ${label(operation)}`,
    near ? `does not (it has ${label(near)})` : 'does not',
  );
  return findings.differences;
}

/**
 * Every reason why `actual` cannot stand in for `expected`: a request that it would refuse, or a reply that `expected`
 * does not allow. None means that it is compatible.
 */
export function compareContracts(
  expected: Contract,
  actual: Contract,
  sides: Sides = { expected: 'the old contract', actual: 'the new contract' },
): ContractDifference[] {
  if (expected.protocol !== actual.protocol) {
    const findings = new Findings('', sides);
    findings.add('', `is ${expected.protocol.toUpperCase()}`, `is ${actual.protocol.toUpperCase()}`);
    return findings.differences;
  }
  const format = formatNamed(expected.format);
  const variants = expected.operations.flatMap(({ name }) => expected.variants(name));
  const added = new Set(actual.operations);
  const differences = variants.flatMap((operation) => {
    const [closest] = format
      .counterpartsOf(operation, actual)
      .map((counterpart) => {
        const findings = new Findings(operation.name, sides);
        format.compare(findings, operation, counterpart);
        return { counterpart, found: findings.differences };
      })
      .sort((left, right) => left.found.length - right.found.length);
    if (closest === undefined) return absenceOf(operation, expected, actual, sides);
    added.delete(closest.counterpart);
    return closest.found;
  });
  for (const operation of added) {
    const findings = new Findings(operation.name, sides);
    format.compareAdded?.(findings, operation, expected);
    differences.push(...findings.differences);
  }
  // Ports mostly share their messages, and so their differences.
  return [...new Map(differences.map((one) => [JSON.stringify(one), one])).values()];
}
