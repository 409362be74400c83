import path from 'node:path';
import {
  Choreography,
  Role,
  Service,
  type ChoreographyOptions,
  type RSClient,
  type Run,
} from 'choreo-rehearsal';

export type Dependency = NonNullable<ChoreographyOptions['dependencies']>[string];

export function store(command: string): string[] {
  return [process.execPath, path.join(__dirname, 'fixtures/store.js'), command, '${port}'];
}

/** Two shops that share the dependency `db`, and a mocked bank. */
export function shopsWith(db: Dependency, more: Partial<ChoreographyOptions> = {}): Choreography {
  const shop = (name: string): Service =>
    new Service({
      name,
      command: [process.execPath, path.join(__dirname, 'fixtures/shop.js')],
      env: { DB_HOST: '${db.host}', DB_PORT: '${db.port}' },
      path: '/',
    });
  return new Choreography({
    roles: ['north', 'south', 'bank'].map((name) => new Role(name)),
    services: [shop('north'), shop('south')],
    dependencies: { db },
    ...more,
  });
}

export async function say(run: Run, shop: string, line: string): Promise<string> {
  return String((await run.client<RSClient>(shop).get(`/${line}`)).body.value ?? '');
}
