import type { Contract, Operation } from '@rehearsal/contract';
import { docComment, propertyKey, quoted, TypeWriter } from '@rehearsal/shapes';
import { formatNamed } from './formats';
import { membersOf, overloadsOf } from './operation-members';

function entryOf(writer: TypeWriter, contract: Contract, operation: Operation): string {
  const format = formatNamed(contract.format);
  const lines = membersOf(
    overloadsOf(contract, operation).map((overload) => format.typesOf(overload, writer)),
  );
  return `${docComment(operation.documentation, '  ')}  ${propertyKey(operation.name)}: {\n${lines}  };\n`;
}

function otherNamesOf({ name, names, route }: Operation, owner: string): string {
  const others = names.filter((other) => other !== name && other !== route);
  return others.map((other) => `  ${propertyKey(other)}: ${owner}[${quoted(name)}];\n`).join('');
}

/**
 * A TypeScript module with the types of a contract's messages, and one interface, `name`, that is the type argument
 * for its clients and mocks.
 */
export function typeScriptOf(
  contract: Contract,
  wantedName = contract.name,
): { name: string; source: string } {
  const writer = new TypeWriter();
  const name = writer.claimName(wantedName);
  const entries = contract.operations.map(
    (operation) => entryOf(writer, contract, operation) + otherNamesOf(operation, name),
  );
  const declarations = [`export interface ${name} {\n${entries.join('')}}\n`, ...writer.declarations()];
  const header = '// Written by `rehearsal types`. Run it again instead of editing this file.\n';
  const imports = writer.usesItem ? ["import type { Item } from 'choreo-rehearsal';\n"] : [];
  return { name, source: [header, ...imports, ...declarations].join('\n') };
}
