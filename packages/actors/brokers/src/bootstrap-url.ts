/** Such as `kafka://a:9092,b:9092`. To whoever reads its parts, it is the URL of the first host. */
export class BootstrapUrl extends URL {
  readonly #text: string;

  private constructor(
    text: string,
    readonly hosts: readonly URL[],
  ) {
    super(String(hosts[0]));
    this.#text = text;
  }

  /** Undefined unless it is Kafka's, and lists several hosts that are all valid. */
  static read(text: string): BootstrapUrl | undefined {
    const [, scheme, login = '', list = '', query = ''] =
      /^(kafkas?:\/\/)([^/]*@)?([^/@?#]*)\/?(\?[^#]*)?$/i.exec(text.trim()) ?? [];
    const hosts = list.split(',').map((host) => `${scheme}${login}${host.trim()}${query}`);
    const isValid = (one: string): boolean => URL.canParse(one) && new URL(one).hostname !== '';
    if (hosts.length < 2 || !hosts.every(isValid)) return undefined;
    const urls = hosts.map((one) => new URL(one));
    const [first, ...others] = urls as [URL, ...URL[]];
    return new BootstrapUrl(
      [first.href.replace(first.search, ''), ...others.map(({ host }) => host)].join() + first.search,
      urls,
    );
  }

  override toString(): string {
    return this.#text;
  }
}

/** One URL for each host. */
export function hostsOf(url: URL): readonly URL[] {
  return url instanceof BootstrapUrl ? url.hosts : [url];
}
