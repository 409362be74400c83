import type { Contract, Operation, RunTypeSources } from '@rehearsal/contract';
import { docComment, propertyKey, quoted, templateType, TypeWriter, unionOf } from '@rehearsal/shapes';
import { formatNamed } from './formats';
import { membersOf, overloadsOf } from './operation-members';

/** Writes the contracts of a run as TypeScript types. They share one module, so they share its names. */
export class RunContractWriter {
  readonly #writer = new TypeWriter();
  readonly #names = new Map<Contract, string>();
  readonly #declarations: string[] = [];

  /** A type name like `wanted` that nothing else has. */
  claimName(wanted: string): string {
    return this.#writer.claimName(wanted);
  }

  /** The name of its `TypedContract`. */
  typeOf(contract: Contract): string {
    const name = this.#names.get(contract) ?? this.#declare(contract);
    this.#names.set(contract, name);
    return name;
  }

  /** The module, with `own` as its first declarations. */
  source(header: string, own: readonly string[]): string {
    const declarations = [...own, ...this.#declarations, ...this.#writer.declarations()];
    const imports = this.#writer.usesItem
      ? ["import type { AnyItem as Item } from 'choreo-rehearsal';\n"]
      : [];
    return [header, ...imports, ...declarations].join('\n');
  }

  #declare(contract: Contract): string {
    const operations = this.claimName(contract.name);
    const name = this.claimName(`${operations} Contract`);
    const listed = new Set(contract.operations.map((operation) => operation.name));
    const aliases = new Map<string, string[]>();
    const otherNames: string[] = [];
    const streams: string[] = [];
    const entries = contract.operations.map((operation) => {
      const { entry, all } = this.#entryOf(contract, operation);
      const others = new Set([...operation.names, ...all.flatMap((one) => one.aliases)]);
      for (const other of others) {
        const type = `${operations}[${quoted(operation.name)}]`;
        if (!listed.has(other)) aliases.set(other, [...(aliases.get(other) ?? []), type]);
      }
      otherNames.push(...all.flatMap((one) => one.otherNames).map(templateType));
      if (all.some((one) => one.isStreamed)) streams.push(...[...others].map(quoted));
      return entry;
    });
    const lines = [...aliases].map(([alias, types]) => `  ${propertyKey(alias)}: ${unionOf(types)};\n`);
    this.#declarations.push(
      `export interface ${name} {\n  protocol: ${quoted(contract.protocol)};\n  operations: ${operations};\n` +
        `  otherNames: ${otherNames.includes('string') ? 'string' : unionOf(otherNames)};\n` +
        `  streams: ${unionOf(streams)};\n}\n`,
      `export interface ${operations} {\n${entries.join('')}${lines.join('')}}\n`,
    );
    return name;
  }

  #entryOf(contract: Contract, operation: Operation): { entry: string; all: RunTypeSources[] } {
    const format = formatNamed(contract.format);
    const overloads = overloadsOf(contract, operation);
    const own = overloads.map((overload) => format.typesOf(overload, this.#writer));
    const all = overloads.map((overload) => format.runTypesOf(overload, this.#writer));
    const lines = membersOf(own) + membersOf(all.map(({ members }) => members));
    const entry = `${docComment(operation.documentation, '  ')}  ${propertyKey(operation.name)}: {\n${lines}  };\n`;
    return { entry, all };
  }
}
