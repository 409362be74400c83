import path from 'node:path';
import {
  Choreography,
  Role,
  Service,
  type ChoreographyOptions,
  type RSClient,
  type Run,
  type ServiceOptions,
} from 'choreo-rehearsal';

export const RELAY = path.join(__dirname, 'fixtures/relay.js');

export interface RelayState {
  readonly env: Record<string, string>;
  readonly argv: string[];
  readonly pid: number;
  readonly child: number;
  readonly count: number;
}

export function relay(name: string, options: ServiceOptions = {}): Service {
  return new Service({ name, command: [process.execPath, RELAY], path: '/', ...options });
}

export function choreographyOf(
  roles: string[],
  services: Service[],
  rest: Partial<ChoreographyOptions> = {},
): Choreography {
  return new Choreography({ roles: roles.map((name) => new Role(name)), services, ...rest });
}

export async function ask(run: Run, name: string, target: string): Promise<RelayState> {
  return (await run.client<RSClient>(name).get(target)).body.value as RelayState;
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
