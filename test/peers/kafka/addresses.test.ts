import path from 'node:path';
import { Choreography, Role, Service } from 'choreo-rehearsal';
import { freePort } from '@rehearsal/deployers';
import { FIXTURES, installed, java } from './setup/installation';

test("Java's client and librdkafka are led from fixed addresses, and told apart", async () => {
  const [local, named] = [`localhost:${await freePort()}`, 'kafka.test:9092'];
  const python = [installed('python/bin/python'), path.join(FIXTURES, 'greeter.py')];
  const commands = {
    'java-1': [...java('Greeter'), local],
    'java-2': [...java('Greeter'), local],
    'java-3': [...java('Greeter'), named],
    'python-1': [...python, local],
    'python-2': [...python, named],
  };
  const names = Object.keys(commands);

  await using run = await new Choreography({
    roles: names.map((name) => new Role(name)),
    services: Object.entries(commands).map(
      ([name, command]) =>
        new Service({
          name,
          command: [...command, name],
          ready: { output: 'greeted' },
          readyTimeout: 90_000,
        }),
    ),
    brokers: { events: { protocol: 'kafka', address: [local, named] } },
  }).enact();

  const greetings = run.trace.messages.map(({ from, body }) => [from, body?.value]);
  expect(greetings.sort()).toEqual(names.map((name) => [name, name]));
  run.verify();
});
