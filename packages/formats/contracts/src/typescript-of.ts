import type { Contract, Operation, TypeSources } from '@rehearsal/contract';
import { docComment, propertyKey, quoted, TypeWriter, unionOf } from '@rehearsal/shapes';
import { formatNamed } from './formats';

function entryOf(writer: TypeWriter, contract: Contract, operation: Operation): string {
  const overloads = contract.variants(operation.name).filter(({ port }) => port === operation.port);
  const all = overloads.map((overload) => formatNamed(contract.format).typesOf(overload, writer));
  const lines = (Object.keys(all[0] ?? {}) as (keyof TypeSources)[]).map(
    (member) => `    ${member}: ${unionOf(all.flatMap((members) => members[member]))};\n`,
  );
  return `${docComment(operation.documentation, '  ')}  ${propertyKey(operation.name)}: {\n${lines.join('')}  };\n`;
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
