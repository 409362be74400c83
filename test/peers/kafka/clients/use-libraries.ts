import { Admin, Consumer, Producer, type Client } from './clients';
import { Driver, type Library } from './driver';
import { configFor, type Settings } from './settings';

export const LIBRARIES = ['java', 'librdkafka', 'kafkajs'] as const;

/** One library's clients, all in one process, which starts on first use. */
export class Clients {
  readonly #open: Client[] = [];
  #driver: Driver | undefined;

  constructor(readonly library: Library) {}

  get driver(): Driver {
    return (this.#driver ??= new Driver(this.library));
  }

  producer(url: string, settings: Settings = {}): Promise<Producer> {
    return this.#connect(new Producer(this.driver), url, settings);
  }

  /** Resolves when it has partitions. It starts at the earliest, reads what is committed, and commits when told to. */
  async consumer(
    url: string,
    group: string,
    topics: readonly string[],
    settings: Settings = {},
  ): Promise<Consumer> {
    const consumer = await this.#connect(new Consumer(this.driver), url, { 'group.id': group, ...settings });
    return consumer.subscribe(topics);
  }

  admin(url: string, settings: Settings = {}): Promise<Admin> {
    return this.#connect(new Admin(this.driver), url, settings);
  }

  async closeAll(): Promise<void> {
    await Promise.all(this.#open.splice(0).map((client) => client.close()));
  }

  async stop(): Promise<void> {
    await this.#driver?.stop();
  }

  #connect<T extends Client>(client: T, url: string, settings: Settings): Promise<T> {
    this.#open.push(client);
    return client.open(configFor(this.library, client.kind, url, settings));
  }
}

/** The three libraries, for one test file. After each test their clients are closed, and then `tidy` runs. */
export function useLibraries(tidy?: () => unknown): Record<Library, Clients> {
  const all = LIBRARIES.map((library) => new Clients(library));
  afterEach(() => Promise.all(all.map((clients) => clients.closeAll())).finally(tidy));
  afterAll(() => Promise.all(all.map((clients) => clients.stop())));
  return Object.fromEntries(all.map((clients) => [clients.library, clients])) as Record<Library, Clients>;
}
