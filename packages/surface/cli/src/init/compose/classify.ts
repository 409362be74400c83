import path from 'node:path';
import { mainCommandOf, type Container } from './container';
import { isHttpDial } from './dials';
import { knownImage, knownPort, knownScheme, type KnownImage } from './known-images';
import type { Link } from './links';

/** A server's image is also used to run its client once. */
const CLIENT =
  /^(psql|pg_restore|mysql|mariadb|mongo|mongosh|mongoimport|mongorestore|redis-cli|mc|sqlcmd|cqlsh|kafka-topics(\.sh)?|rpk|rabbitmqadmin|curl|wget|aws|exit|echo)$/;
const JOB_WORD = /(^|[^a-z])(migrat(e|or|ions?)|seed(er|s)?|init|setup|flyway|liquibase)([^a-z]|$)/i;

/** An image of one's own may be a database's with data added. */
function databaseBySettings({ name, environment }: Container): KnownImage | undefined {
  const product = Object.keys(environment)
    .map((variable) => /^(MYSQL|MARIADB|POSTGRES|MONGO)_/.exec(variable)?.[1])
    .find(Boolean);
  return product !== undefined && /(^|[_.-])(db|database)$/i.test(name) ? knownImage(product) : undefined;
}

/** What a container is: by its image, or else by how it is dialled, by its port or by its name. */
export function knownAs(container: Container, links: readonly Link[]): KnownImage | undefined {
  const { name, service, dockerfile, declaredPorts } = container;
  const byImage = knownImage(dockerfile?.from ?? service.image ?? '');
  if (byImage) return byImage;
  if (links.some(isHttpDial)) return undefined;
  const byScheme = links.map(({ scheme = '' }) => knownScheme(scheme)).find(Boolean);
  const ports = [
    ...links.flatMap(({ port }) => port ?? []),
    ...(declaredPorts.length === 1 ? declaredPorts : []),
  ];
  return (
    byScheme ??
    ports.map(knownPort).find(Boolean) ??
    (dockerfile ? undefined : (knownImage(name) ?? databaseBySettings(container)))
  );
}

/** Whether a container that nobody waits for seems to do one piece of work, and then to end. */
export function seemsToEnd(
  container: Container,
  known: KnownImage | undefined,
  links: readonly Link[],
): boolean {
  const { name, service } = container;
  const isKeptUp = service.raw.restart === 'always' || service.raw.restart === 'unless-stopped';
  if (!isKeptUp && /^(playwright|cypress)$/.test(name)) return true;
  if (isKeptUp || links.length > 0 || service.ports.length + service.expose.length > 0) return false;
  const [program = '', ...words] = mainCommandOf(container);
  if (CLIENT.test(path.posix.basename(program))) return true;
  if (known) return service.dependsOn.size > 0 && JOB_WORD.test(name);
  return JOB_WORD.test(name) || words.slice(0, 3).some((word) => /^(db:)?(migrate|seed)\b/.test(word));
}
