import { parse } from 'node:querystring';
import type { ContractWire } from '@rehearsal/contract';
import { withBracedHoles, type Content } from '@rehearsal/core';
import { NO_BODY } from '@rehearsal/http';
import { attribute, OURS, type Span } from '../span';
import { firstOf, methodOf, ours, procedureOf, targetOf } from './conventions';
import { sharesClient, type Call } from './find-calls';

/** With no contract, an interceptor names a call by its method and path. */
function namesOf(spans: readonly Span[], method?: string, url?: string): Content {
  const stated = ours(spans, OURS.operation);
  if (stated !== undefined)
    return {
      operation: stated,
      route: ours(spans, OURS.route),
      otherNames: ours(spans, OURS.otherNames)?.split('\n'),
    };
  const [service, procedure] = firstOf(spans, procedureOf) ?? [];
  if (service && procedure) {
    const otherNames = [procedure, `${service}/${procedure}`, `POST /${service}/${procedure}`];
    return { operation: `${service.slice(service.lastIndexOf('.') + 1)}/${procedure}`, otherNames };
  }
  if (procedure) return { operation: procedure };
  if (method && url) return { operation: `${method} ${url.replace(/\?.*/s, '')}` };
  const template = firstOf(spans, (span) => attribute(span, 'http.route', 'url.template'));
  if (method && template) return { operation: `${method} ${withBracedHoles(template)}` };
  return { operation: ours(spans, OURS.outcome) ? undefined : spans.at(-1)?.name };
}

/** The call's operation and parameters, as an interceptor with the same contract or routes would have them. */
function nameCall(spans: readonly Span[], method?: string, url?: string, wire?: ContractWire): Content {
  const reading = method && url ? wire?.readRequest({ method, url, headers: {}, body: NO_BODY }) : undefined;
  if (reading?.route !== undefined) {
    const { operation, route, path, query } = reading;
    return { operation, route, path, query };
  }
  const { operation, otherNames, route } = namesOf(spans, method, url);
  const search = url?.includes('?') ? url.slice(url.indexOf('?') + 1) : undefined;
  return { operation, otherNames, route, query: search === undefined ? undefined : { ...parse(search) } };
}

interface Reading {
  readonly method: string | undefined;
  readonly url: string | undefined;
  readonly content: Content;
}

/** What was asked for. After a redirect or a proxy's rewrite, the two ends of a call do not agree on that. */
export function readCall(call: Call, wire: ContractWire | undefined): Reading {
  const readFrom = (spans: readonly Span[]): Reading => {
    const [method, url] = [firstOf(spans, methodOf), firstOf(spans, targetOf)];
    return { method, url, content: nameCall(spans, method, url, wire) };
  };
  const { spans, client, server } = call;
  const sent = readFrom(spans);
  const target = client && server && targetOf(server.span);
  if (!server || target === undefined || (target === sent.url && methodOf(server.span) === sent.method))
    return sent;
  const got = readFrom([server.span, ...spans]);
  if (got.content.operation === sent.content.operation) return sent;
  const isNamed = ({ content }: Reading): boolean => content.route !== undefined;
  const [chosen, other] = sharesClient(call) || isNamed(got) ? [got, sent] : [sent, got];
  // The path that the caller gave is that of the first request alone.
  if (isNamed(chosen) || call.isRepeat || other.content.operation === undefined) return chosen;
  return { ...chosen, content: { ...chosen.content, otherNames: [other.content.operation] } };
}
