import { combineEvents, type Contract, type ContractEvents } from '@rehearsal/contract';
import { checkProtocol, schemasContract } from '@rehearsal/contracts';
import { checkContractSource, openContract, type ContractSource } from '@rehearsal/exchange';
import type { BrokerOptions } from '../broker-options';

/** Throws for a contract of calls. */
function eventsOf(contract: Contract): ContractEvents {
  return checkProtocol(contract, 'events').events as ContractEvents;
}

function combined(parts: readonly (ContractEvents | undefined)[]): ContractEvents | undefined {
  const given = parts.filter((part) => part !== undefined);
  return given.length === 0 ? undefined : combineEvents(given);
}

/** All that describes the events at one broker: its own contracts, those of its roles and mocks, and its `schemas`. */
export class EventContracts {
  /** The broker's own, which claim to describe every event. */
  own: ContractEvents | undefined;
  /** All but `schemas`. */
  documents: ContractEvents | undefined;
  all: ContractEvents | undefined;
  readonly #options: BrokerOptions;
  readonly #schemas: ContractEvents | undefined;
  readonly #ofRoles = new Map<string, ContractEvents>();
  readonly #ofMocks = new Map<string, ContractEvents>();
  #unloaded: readonly ContractSource[];
  #loading: Promise<void> | undefined;

  constructor(options: BrokerOptions, matches: (filter: string, topic: string) => boolean) {
    const { contract = [], schemas = {} } = options;
    this.#options = options;
    this.#schemas = Object.keys(schemas).length > 0 ? schemasContract(schemas, matches).events : undefined;
    this.#unloaded = [contract].flat().map((source) => checkContractSource('The broker', source));
    const loaded = this.#unloaded.filter((source) => typeof source !== 'string');
    if (loaded.length === this.#unloaded.length) this.adopt(loaded);
    else this.#combine();
  }

  /** Each of `documents` by itself. */
  get singleDocuments(): readonly ContractEvents[] {
    return this.documents === undefined ? [] : (this.documents.parts ?? [this.documents]);
  }

  get isLoaded(): boolean {
    return this.#unloaded.length === 0;
  }

  async load(): Promise<void> {
    if (this.isLoaded) return;
    const { limits, allowImportsFrom, importMap } = this.#options;
    const options = { limits, allowImportsFrom, importMap };
    this.#loading ??= Promise.all(this.#unloaded.map((source) => openContract(source, options)))
      .then((contracts) => this.adopt(contracts))
      .finally(() => (this.#loading = undefined));
    await this.#loading;
  }

  /** Takes these as the broker's own contracts, loaded. */
  adopt(contracts: readonly Contract[]): void {
    this.own = combined(contracts.map(eventsOf));
    this.#unloaded = [];
    this.#combine();
  }

  /** The role may then publish only what this says that it sends. */
  addRole(role: string, contract: Contract): void {
    this.#ofRoles.set(role, eventsOf(contract));
    this.#combine();
  }

  /** A mock may be given the document of either side, so this binds it to the channels but not to their directions. */
  addMock(name: string, contract: Contract): void {
    this.#ofMocks.set(name, eventsOf(contract));
    this.#combine();
  }

  ofRole(role: string | undefined): ContractEvents | undefined {
    return role === undefined ? undefined : this.#ofRoles.get(role);
  }

  /** That of the mock of this name, or of the role. */
  ofParty(name: string | undefined): ContractEvents | undefined {
    return name === undefined ? undefined : (this.#ofMocks.get(name) ?? this.#ofRoles.get(name));
  }

  #combine(): void {
    const documents = [this.own, ...this.#ofRoles.values(), ...this.#ofMocks.values()];
    this.documents = combined(documents);
    this.all = combined([...documents, this.#schemas]);
  }
}
