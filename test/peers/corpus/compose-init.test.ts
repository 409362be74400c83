import { readdirSync } from 'node:fs';
import { draft, each } from '../../features/compose/init-draft';
import { useProjects } from '../../features/compose/read-cases';
import { inCorpus } from './manifest';

/** The ports of the roles, and then of the dependencies. */
const EXPECTED: Record<string, [Record<string, number>, Record<string, number>]> = {
  'elasticsearch-logstash-kibana': [{ kibana: 5601 }, { elasticsearch: 9200, logstash: 5044 }],
  fastapi: [{ api: 8000 }, {}],
  'flask-redis': [{ web: 8000 }, { redis: 6379 }],
  'nginx-flask-mongo': [{ web: 80, backend: 9091 }, { mongo: 27017 }],
  'nginx-nodejs-redis': [{ web1: 5000, web2: 5000, nginx: 80 }, { redis: 6379 }],
  'nginx-wsgi-flask': [{ 'nginx-proxy': 80, 'flask-app': 8000 }, {}],
  'react-express-mongodb': [{ frontend: 3000, backend: 3000 }, { mongo: 27017 }],
  'traefik-golang': [{ frontend: 80, backend: 80 }, {}],
};

const write = useProjects();

function addresses(ports: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(ports).map(([name, port]) => [name, `${name}:${port}`]));
}

test.each(readdirSync(inCorpus('compose')))('%s gives a descriptor that loads', async (name) => {
  const [roles = {}, dependencies = {}] = EXPECTED[name] ?? [];

  const { descriptor } = await draft(
    write({ 'package.json': '{}' }),
    inCorpus(`compose/${name}/compose.yaml`),
  );

  expect(each(descriptor.roles, 'address')).toEqual(addresses(roles));
  expect(each(descriptor.services, 'port')).toEqual(roles);
  expect(each(descriptor.dependencies, 'address')).toEqual(addresses(dependencies));
});
