import type { AddressPart, Reference } from '../definition/reference';
import type { ServicePlan } from '../definition/service-plan';
import { fillTemplate, valueOfVariable, type Template } from '../definition/template';
import { LOOPBACK, type Launch } from '../nodes/launch';
import { proxyExemption } from '../nodes/proxy-exemption';
import type { Brokers } from './brokers';
import type { Dependencies } from './dependencies';
import type { Routes } from './routes';

function partOf(address: string, part: Exclude<AddressPart, 'contractUrl'>): string {
  if (part === 'url') return address;
  const { protocol, host, hostname, port, pathname } = new URL(address);
  return { origin: `${protocol}//${host}`, host: hostname, port, path: pathname }[part];
}

/** Of every route, since a service may learn an address from another. Taps listen on the same hosts. */
export function hostsOf(routes: Routes): string[] {
  const urls = routes.all.flatMap(({ interceptor }) => [interceptor.url, interceptor.localUrl]);
  return [...new Set([LOOPBACK, 'localhost', ...urls.map((url) => new URL(url).hostname)])];
}

interface Partners {
  readonly routes: Routes;
  readonly brokers: Brokers;
  readonly dependencies: Dependencies;
}

/** A service's environment and command, with every partner's address pointing at an interceptor or a tap. */
export function fillLaunch(
  plan: ServicePlan,
  port: number,
  { routes, brokers, dependencies }: Partners,
): Launch {
  const valueOf = (reference: Reference): string => {
    if (reference.kind === 'variable') return valueOfVariable(reference);
    if (reference.kind === 'own') return reference.part === 'port' ? String(port) : LOOPBACK;
    if (reference.kind === 'dependency')
      return partOf(dependencies.urlFor(reference.dependency, plan.player.name), reference.part);
    const { part } = reference;
    const entry =
      reference.kind === 'broker'
        ? { url: brokers.urlFor(reference.broker, reference.caller), contractUrl: '' }
        : routes.find(reference.callee, reference.caller)?.interceptor;
    if (entry === undefined) throw plan.player.site.error('one of its partners has no address.');
    return part === 'contractUrl' ? entry.contractUrl : partOf(entry.url, part);
  };
  const fill = (template: Template<Reference>): string => fillTemplate(template, valueOf);
  const env = Object.fromEntries([...plan.env].map(([name, template]) => [name, fill(template)]));
  const command = plan.command?.map(fill) ?? [];
  const ourHosts = hostsOf(routes);
  const exemption = proxyExemption({ ...process.env, ...env }, command, ourHosts);
  return { command, ourHosts, env: { ...env, ...exemption } };
}
