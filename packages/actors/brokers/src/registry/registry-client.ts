import type { RegisteredSchema } from '@rehearsal/contracts';
import {
  authHeaders,
  checkClientTls,
  decompressedBody,
  NO_BODY,
  parseHttpUrl,
  urlAuth,
  type ClientTls,
} from '@rehearsal/http';
import {
  checkOptionNames,
  clock,
  getField,
  isPlainObject,
  messageOf,
  ProtocolError,
  tryJson,
  type PlainObject,
} from '@rehearsal/support';
import { HttpClient } from '@rehearsal/transport';

/** A URL, with `user:password@` if the registry asks for them. */
export type RegistryOption = string | { readonly url: string; readonly tls?: ClientTls | undefined };

const MOST_REFERENCES = 1000;
const LARGEST_ANSWER = 16 * 1024 * 1024;

/** Asks a schema registry through Confluent's REST API. It only reads, and follows no redirect. */
export class RegistryClient {
  /** Without its credentials. */
  readonly address: string;
  readonly #credentials: ReturnType<typeof authHeaders>;
  readonly #http: HttpClient;

  constructor(option: RegistryOption) {
    if (isPlainObject(option)) checkOptionNames('registry', option, ['url', 'tls']);
    const { url: given, tls } = isPlainObject(option) ? option : { url: option, tls: undefined };
    const url = parseHttpUrl(given, 'The option "registry"');
    this.address = url.origin + url.pathname.replace(/\/+$/, '');
    this.#credentials = authHeaders(urlAuth(url));
    this.#http = new HttpClient({ tls: tls && checkClientTls(tls) });
  }

  /** Undefined if the registry has none of that id. */
  async schema(id: number, deadline: number): Promise<RegisteredSchema | undefined> {
    const entry = await this.#get(`/schemas/ids/${id}`, deadline);
    if (entry === undefined) return undefined;
    const references = new Map<string, string>();
    await this.#gather(entry, references, new Set(), deadline);
    const type = typeof entry.schemaType === 'string' ? entry.schemaType : 'AVRO';
    return { name: `schema ${id}`, type, text: entry.schema as string, references };
  }

  /** Undefined if the registry has no such subject. */
  async latestId(subject: string, deadline: number): Promise<number | undefined> {
    const entry = await this.#get(`/subjects/${encodeURIComponent(subject)}/versions/latest`, deadline);
    if (entry === undefined || typeof entry.id === 'number') return entry?.id as number | undefined;
    throw new ProtocolError(`It gave the subject ${subject} no id.`);
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  async #gather(
    { references }: PlainObject,
    texts: Map<string, string>,
    seen: Set<string>,
    deadline: number,
  ): Promise<void> {
    for (const reference of Array.isArray(references) ? references : []) {
      const [name = '', subject = '', version = ''] = ['name', 'subject', 'version'].map((field) =>
        String(getField(reference, field)),
      );
      if (seen.has(name)) continue;
      if (seen.add(name).size > MOST_REFERENCES)
        throw new ProtocolError(`The schema has more than ${MOST_REFERENCES} references.`);
      const path = `/subjects/${encodeURIComponent(subject)}/versions/${encodeURIComponent(version)}`;
      // A version that was deleted softly still serves the schemas that refer to it.
      const entry = await this.#get(`${path}?deleted=true`, deadline);
      if (entry === undefined)
        throw new ProtocolError(`It lacks version ${version} of ${subject}, to which the schema refers.`);
      await this.#gather(entry, texts, seen, deadline);
      texts.set(name, entry.schema as string);
    }
  }

  async #get(path: string, deadline: number): Promise<PlainObject | undefined> {
    const headers = {
      accept: 'application/vnd.schemaregistry.v1+json, application/json',
      ...this.#credentials,
    };
    const request = { method: 'GET', url: '', headers, body: NO_BODY };
    const options = { timeout: Math.max(1, Math.ceil(deadline - clock.now())), maxBodyBytes: LARGEST_ANSWER };
    const response = await this.#http.send(new URL(this.address + path), request, options);
    const { status } = response;
    const answer = tryJson(decompressedBody(response, LARGEST_ANSWER).toString());
    if (status === 200 && isPlainObject(answer) && typeof answer.schema === 'string') return answer;
    // A plain 404 comes from a wrong address, and says nothing of schemas.
    if (status === 404 && /^404\d\d$/.test(String(getField(answer, 'error_code')))) return undefined;
    const said = getField(answer, 'message');
    const advice =
      status === 401 || status === 403
        ? 'Put valid credentials in its URL, as in https://user:password@host.'
        : status >= 500
          ? messageOf(said ?? '').slice(0, 200)
          : "Is that the address of a registry with Confluent's API?";
    throw new ProtocolError(`It answered GET ${path} with HTTP ${status} and no schema. ${advice}`.trim());
  }
}
