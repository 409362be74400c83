import type { Contract, ContractOptions } from '@rehearsal/contract';
import { RunContractWriter } from '@rehearsal/contracts';
import { propertyKey, quoted, unionOf } from '@rehearsal/shapes';
import { misnamed, type Callee } from '../definition/cast';
import type { Definition } from '../definition/definition';
import { ContractShelf } from '../running/contract-shelf';
import { EventCatalogue, type EventContracts } from './event-catalogue';

export interface RunTypesOptions {
  /** Of the interface. */
  readonly name: string;
  /** The module's first comment. */
  readonly header: string;
  readonly contracts: ContractOptions;
}

function block(name: string, entries: readonly (readonly [key: string, type: string])[]): string {
  const lines = [...new Map(entries)].map(([key, type]) => `    ${propertyKey(key)}: ${type};\n`);
  return `  ${name}: ${lines.length === 0 ? 'Record<never, never>' : `{\n${lines.join('')}  }`};\n`;
}

function undescribed(name: string, protocol: string, comment: string): string {
  const members = `  operations: Record<never, never>;\n  otherNames: string;\n  streams: never;\n`;
  return `/** ${comment} */\nexport interface ${name} {\n  protocol: '${protocol}';\n${members}}\n`;
}

/** Says which contracts each role, callee and broker goes by, as a run would. */
class RunTypesWriter {
  readonly #writer = new RunContractWriter();
  readonly #name: string;
  readonly #anyCalls: string;
  readonly #anyEvents: string;
  readonly #events: EventCatalogue;

  constructor(
    private readonly definition: Definition,
    private readonly shelf: ContractShelf,
    name: string,
  ) {
    this.#name = this.#writer.claimName(name);
    this.#anyCalls = this.#writer.claimName('AnyCalls');
    this.#anyEvents = this.#writer.claimName('AnyEvents');
    this.#events = new EventCatalogue(definition, shelf);
  }

  write(header: string): { name: string; source: string } {
    const { cast, tester } = this.definition;
    const parties = [...cast.roles, ...cast.callees].map(({ name }) => name);
    const blocks = [
      block(
        'roles',
        [...new Set([...parties, tester])].map((name) => [name, this.#party(name)]),
      ),
      block(
        'services',
        cast.players.map((player) => [
          player.name,
          unionOf(cast.callees.filter((callee) => callee.player === player).map(({ name }) => quoted(name))),
        ]),
      ),
      block('callees', this.#callees()),
      block(
        'brokers',
        cast.brokers.map((name) => [name, this.#eventsIn(this.#events.at(name))]),
      ),
      block(
        'dependencies',
        cast.dependencies.map((name) => [name, 'unknown']),
      ),
    ];
    const source = this.#writer.source(header, [
      `export interface ${this.#name} {\n${blocks.join('')}}\n`,
      undescribed(this.#anyCalls, this.shelf.plain.protocol, 'Calls that no contract describes.'),
      undescribed(this.#anyEvents, 'events', 'Events that no contract describes.'),
    ]);
    return { name: this.#name, source };
  }

  #party(name: string): string {
    const { definition, shelf } = this;
    const role = definition.cast.role(name);
    const served = definition.cast.callees.filter((one) => one.name === name && definition.servesHttp(one));
    const calls = served.map((callee) => this.#calls(shelf.forCallsTo(callee)));
    const mock = role && served.length > 0 ? this.#calls(shelf.of(role)) : 'never';
    const events = Object.entries(this.#events.of(name)).map(
      ([use, all]) => `${use}: ${this.#eventsIn(all)}`,
    );
    const members = [`calls: ${unionOf(calls)}`, `mock: ${mock}`, ...events];
    return `{\n${members.map((member) => `      ${member};\n`).join('')}    }`;
  }

  #callees(): [string, string][] {
    const { definition, shelf } = this;
    const { cast } = definition;
    const namesOf = ({ name, role, player }: Callee): string[] =>
      player
        ? [name, player.name, ...(role && player.roles.length > 1 ? [`${player.name}.${name}`] : [])]
        : [name];
    return cast.callees
      .filter((callee) => callee.player !== undefined || definition.servesHttp(callee))
      .flatMap(namesOf)
      .map((name) => {
        const all = cast.calleesNamed(name, misnamed);
        const callee = all.find(({ player }) => player?.name === name) ?? all[0];
        return [name, this.#calls(callee && shelf.forCallsTo(callee))];
      });
  }

  #eventsIn(contracts: EventContracts): string {
    return unionOf(contracts.map((one) => (one === 'any' ? this.#anyEvents : this.#writer.typeOf(one))));
  }

  #calls(contract: Contract | undefined): string {
    return contract ? this.#writer.typeOf(contract) : this.#anyCalls;
  }
}

/** A TypeScript module with the types of a whole run. It reads the contracts, and starts nothing. */
export async function writeRunTypes(
  definition: Definition,
  { name, header, contracts }: RunTypesOptions,
): Promise<{ name: string; source: string }> {
  // A service's own contract, which may be a URL that it serves, counts only where its role has none.
  const players = definition.cast.players.filter(
    ({ roles }) => roles.length === 0 || roles.some((role) => role.contract === undefined),
  );
  const shelf = await ContractShelf.load(definition, players, contracts);
  return new RunTypesWriter(definition, shelf, name).write(header);
}
