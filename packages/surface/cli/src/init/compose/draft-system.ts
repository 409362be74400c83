import type { ComposeProject } from '@rehearsal/compose';
import { UsageError } from '@rehearsal/support';
import { eventContractOf, protocolFor, servesAs, toName, type NewRole } from '../cast-roles';
import { knownAs } from './classify';
import { readContainer, type Container } from './container';
import { Discretion } from './discretion';
import { draftPart, kindOf, type Surroundings } from './draft-part';
import { embedKafkaCluster } from './kafka-cluster';
import { Links } from './links';
import { Names } from './names';
import { Partners } from './partners';
import { isBroker, type Edge, type Part, type System } from './system';

function edgesOf(
  container: Container,
  parts: ReadonlyMap<string, Part>,
  links: Links,
  partners: Partners,
): Edge[] {
  const part = parts.get(container.name);
  if (part?.kind !== 'service') return [];
  const sources = new Map<string, Set<string>>();
  const add = (to: string, source: string): unknown =>
    sources.set(to, (sources.get(to) ?? new Set<string>()).add(source));
  for (const link of links.from(container)) {
    const to = link.to ? parts.get(link.to.name) : partners.meet(link);
    if (typeof to === 'object' && to !== part) add(to.name, link.source);
    if (typeof to === 'string' && !part.doubts.includes(to)) part.doubts.push(to);
  }
  for (const name of container.service.dependsOn.keys()) {
    const to = parts.get(name);
    if (to && to !== part && to.kind !== 'job') add(to.name, 'depends_on');
  }
  return [...sources].map(([to, shown]) => ({ from: part.name, to, sources: [...shown] }));
}

/** Follows `depends_on`, but for what would close a cycle. */
function addNeeds(
  containers: ReadonlyMap<string, Container>,
  parts: ReadonlyMap<string, Part>,
  links: Links,
): void {
  const state = new Map<string, 'open' | 'done'>();
  const visit = (container: Container): void => {
    const part = parts.get(container.name);
    if (!part || state.has(container.name)) return;
    state.set(container.name, 'open');
    for (const [name, { condition }] of container.service.dependsOn) {
      const [other, needed] = [containers.get(name), parts.get(name)];
      if (!other || !needed || needed.kind === 'job') continue;
      // Compose would wait only for its start, and it may not become ready without this one.
      const callsBack = needed.kind === 'service' && links.from(other).some(({ to }) => to === container);
      if (state.get(name) === 'open' || (callsBack && condition === 'service_started')) continue;
      visit(other);
      if (!part.needs.includes(needed.name)) part.needs.push(needed.name);
    }
    state.set(container.name, 'done');
  };
  for (const container of containers.values()) visit(container);
}

function isServedBy(role: NewRole, container: Container, links: Links): boolean {
  return servesAs(role, container.name) && knownAs(container, links.to(container)) === undefined;
}

function doubtsOf({ unset, disabled, services }: ComposeProject): string[] {
  const profiles = [...new Set([...disabled.values()].flat())];
  const idle = [...services.values()].filter(({ replicas }) => replicas === 0).map(({ name }) => name);
  return [
    ...(unset.length > 0
      ? [`These variables have no value, and were read as empty: ${unset.join(', ')}.`]
      : []),
    ...(disabled.size > 0
      ? [`Left out, for want of a --profile (${profiles.join(', ')}): ${[...disabled.keys()].join(', ')}.`]
      : []),
    ...(idle.length > 0 ? [`Left out, since they have no replicas: ${idle.join(', ')}.`] : []),
  ];
}

/** A role that was given goes to the container of its name, or to a partner, or else is mocked. */
export async function draftSystem(project: ComposeProject, roles: readonly NewRole[]): Promise<System> {
  const running = [...project.services.values()].filter(({ replicas, raw }) => replicas > 0 && !raw.provider);
  const doubts = doubtsOf(project);
  if (running.length === 0)
    throw new UsageError([`There is no service to run in ${project.files.join(', ')}.`, ...doubts].join(' '));
  const containers = await Promise.all(running.map(readContainer));
  const links = new Links(containers);
  const discretion = new Discretion(containers, project.variables);
  const awaited = running.flatMap(({ dependsOn }) =>
    [...dependsOn].flatMap(([name, { condition }]) =>
      condition === 'service_completed_successfully' ? name : [],
    ),
  );
  const around: Surroundings = { links, discretion, awaited: new Set(awaited), takenAddresses: new Set() };

  const names = new Names(roles.map(({ name }) => name));
  const vacant = new Set(roles);
  const exact = new Set(containers.map(({ name }) => toName(name)));
  const parts = new Map<string, Part>();
  for (const container of containers) {
    const namesake =
      [...vacant].find(({ name }) => toName(name) === toName(container.name)) ??
      [...vacant].find((role) => !exact.has(toName(role.name)) && isServedBy(role, container, links));
    const kind = kindOf(container, namesake, around);
    const role = kind === 'service' ? namesake : undefined;
    if (role) vacant.delete(role);
    parts.set(
      container.name,
      draftPart(container, { name: role?.name ?? names.take(container.name), kind, role }, around),
    );
  }
  embedKafkaCluster(containers, parts, links);
  const partners = new Partners([...vacant], names, discretion);
  const edges = containers.flatMap((container) => edgesOf(container, parts, links, partners));
  addNeeds(new Map(containers.map((container) => [container.name, container])), parts, links);

  const brokers = new Set([...parts.values()].filter(({ kind }) => isBroker(kind)).map(({ name }) => name));
  const subscribers = new Set(edges.filter(({ to }) => brokers.has(to)).map(({ from }) => from));
  for (const part of parts.values())
    if (subscribers.has(part.name) && part.port === undefined && part.ready === undefined)
      part.doubts.push(
        'An event that comes before it has subscribed may be lost. Say what it prints then, as ready: { output: text }.',
      );

  const { all } = partners;
  if (all.length === 0 && ![...parts.values()].some(({ kind }) => kind === 'service')) {
    const name = names.take('app');
    all.push({ name, addresses: [], role: undefined });
    doubts.push(
      `The files have only infrastructure, so the role "${name}" stands for a service of yours. Give it a command under "services".`,
    );
  }
  const ownBroker =
    brokers.size === 0 && roles.some(eventContractOf)
      ? { name: names.take('broker'), protocol: protocolFor(roles) }
      : undefined;
  return { parts: [...new Set(parts.values())], partners: all, edges, ownBroker, doubts };
}
