import {
  Findings,
  type Contract,
  type ContractDifference,
  type Operation,
  type Sides,
} from '@rehearsal/contract';
import { compareRest, RestOperation, routeOf } from '@rehearsal/openapi';
import { nearName } from '@rehearsal/support';
import { compareSoap, SoapOperation } from '@rehearsal/wsdl';

const PROTOCOLS = { soap: 'SOAP', rest: 'REST' };

/** A SOAP operation is known by its name, in any port or overload; a REST one by its method and path. */
function counterpartsOf(operation: Operation, actual: Contract): readonly Operation[] {
  if (actual.protocol === 'rest')
    return actual.operations.filter((other) => routeOf(other) === routeOf(operation));
  return actual.operations.some(({ name }) => name === operation.name)
    ? actual.wire.variants(operation.name)
    : [];
}

function absenceOf(
  operation: Operation,
  expected: Contract,
  actual: Contract,
  sides: Sides,
): ContractDifference[] {
  const findings = new Findings(operation.name, sides);
  const added = actual.operations.filter((other) => counterpartsOf(other, expected).length === 0);
  const nearestName = nearName(
    operation.name,
    added.map(({ name }) => name),
  );
  const near =
    added.find(({ name }) => name === operation.name) ?? added.find(({ name }) => name === nearestName);
  const label = ({ name, method, path }: Operation): string =>
    method === undefined ? name : `${method} ${path}`;
  findings.add(
    '',
    `has the operation ${label(operation)}`,
    near ? `does not (it has ${label(near)})` : 'does not',
  );
  return findings.differences;
}

function differencesBetween(expected: Operation, actual: Operation, sides: Sides): ContractDifference[] {
  const findings = new Findings(expected.name, sides);
  if (expected instanceof SoapOperation && actual instanceof SoapOperation)
    compareSoap(findings, expected, actual);
  if (expected instanceof RestOperation && actual instanceof RestOperation)
    compareRest(findings, expected, actual);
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
    findings.add('', `is ${PROTOCOLS[expected.protocol]}`, `is ${PROTOCOLS[actual.protocol]}`);
    return findings.differences;
  }
  const variants = expected.operations.flatMap(({ name }) => expected.wire.variants(name));
  const differences = variants.flatMap((operation) => {
    const [closest] = counterpartsOf(operation, actual)
      .map((counterpart) => differencesBetween(operation, counterpart, sides))
      .sort((left, right) => left.length - right.length);
    return closest ?? absenceOf(operation, expected, actual, sides);
  });
  // Ports mostly share their messages, and so their differences.
  return [...new Map(differences.map((one) => [JSON.stringify(one), one])).values()];
}
