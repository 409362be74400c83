import type { Headers, Violation } from '@rehearsal/core';
import { checkHeaders, headerOf, type WireRequest } from '@rehearsal/http';
import { fieldOf, groupOf, type SchemaTools } from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import { lazy, type PlainObject } from '@rehearsal/support';
import { BodyCodec, type BodyReading } from '../bodies/body-codec';
import type { Location, OperationModel } from '../model/operation-model';
import { IN_PATH } from '../parameters/escaping';
import { Pairs } from '../parameters/pairs';
import { ParameterCodec } from '../parameters/parameter-codec';
import { ParameterSet } from '../parameters/parameter-set';
import type { PathTemplate } from '../parameters/path-template';
import { headersFrom, withGivenHeaders } from './header-fields';

export interface ReadRequest extends BodyReading {
  readonly path: PlainObject;
  readonly query: PlainObject;
}

function cookiePairs(header: Headers[string] = []): Pairs {
  return new Pairs(
    [header].flat().flatMap((line) => line.split(/;\s*/)),
    IN_PATH,
  );
}

/** Writes, reads and checks one operation's requests. */
export class RequestMessage {
  readonly parameters: Readonly<Record<Location, ParameterSet>>;
  readonly body: BodyCodec;

  constructor(
    readonly model: OperationModel,
    private readonly template: PathTemplate,
    tools: SchemaTools,
  ) {
    const { isOpen = false, keyNames = [], media, needsBody } = model;
    const codecs = model.parameters.map((parameter) => new ParameterCodec(parameter, tools, 'request'));
    const isKey = (name: string): boolean => isOpen || keyNames.includes(name);
    this.parameters = {
      path: new ParameterSet('path', codecs, () => false),
      query: new ParameterSet('query', codecs, isKey),
      headers: new ParameterSet('headers', codecs, () => true),
      cookies: new ParameterSet('cookies', codecs, isKey),
    };
    const refusal = isOpen ? undefined : 'is not allowed: the operation takes no body';
    this.body = new BodyCodec({ media, isRequired: needsBody, refusal }, tools, 'request');
  }

  /** `cookies` is there only if the operation has some. */
  readonly shape: () => Shape = lazy(() => {
    const fields = Object.values(this.parameters)
      .filter(({ location, codecs }) => location !== 'cookies' || codecs.length > 0)
      .map((set) => ({ ...fieldOf(set.location, set.shape(), set.isRequired), defaulted: true }));
    const body = this.body.shape();
    return {
      kind: 'object',
      content: groupOf(body ? [...fields, fieldOf('body', body, this.model.needsBody)] : fields),
    };
  });

  /** @param standing The client's own headers, which count as given. */
  write(input: PlainObject, standing: Headers, violations: Violation[]): WireRequest {
    const { path, query, headers, cookies } = this.parameters;
    const texts = [...path.write(input.path, violations)].map(([name, [text = '']]) => [name, text] as const);
    const pairs = [...this.template.query, ...[...query.write(input.query, violations).values()].flat()];
    const fields = headersFrom(headers.write(withGivenHeaders(standing, input.headers), violations));
    // A cookie that is not given here may yet come from the client's store.
    const crumbs =
      input.cookies === undefined ? [] : [...cookies.write(input.cookies, violations).values()].flat();
    if (crumbs.length > 0) fields.cookie = [fields.cookie ?? [], crumbs].flat().join('; ');
    const written = this.body.write(input.body, headerOf(fields, 'content-type'), violations);
    return {
      method: this.model.method,
      url: this.template.fill(new Map(texts)) + (pairs.length > 0 ? `?${pairs.join('&')}` : ''),
      headers: checkHeaders({ ...fields, ...written.headers }),
      body: written.body,
    };
  }

  /** A query parameter that is not declared is kept as text, and is no violation. */
  read(request: WireRequest, variables: ReadonlyMap<string, string>, search: string): ReadRequest {
    const violations: Violation[] = [];
    const pairs = new Pairs(search.split('&').filter((pair) => !this.template.query.includes(pair)));
    const path = this.parameters.path.read((name) => variables.get(name), violations);
    const query = { ...this.parameters.query.read(pairs, violations), ...pairs.takeRest() };
    this.readHeaders(request.headers, violations);
    const body = this.body.read(request);
    return { ...body, path, query, violations: [...violations, ...body.violations] };
  }

  /** The declared headers and cookies, typed. */
  readHeaders(
    fields: Headers,
    violations: Violation[] = [],
  ): { headers: PlainObject; cookies?: PlainObject } {
    const { headers, cookies } = this.parameters;
    const typed = headers.read((name) => headerOf(fields, name), violations);
    if (cookies.codecs.length === 0) return { headers: typed };
    return { headers: typed, cookies: cookies.read(cookiePairs(fields.cookie), violations) };
  }

  /** With those that are not declared, as text. */
  readCookies(header: string | undefined): PlainObject {
    const pairs = cookiePairs(header);
    return { ...this.parameters.cookies.read(pairs, []), ...pairs.takeRest() };
  }
}
