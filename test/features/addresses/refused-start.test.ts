import { Choreography, Role, Service } from 'choreo-rehearsal';

test('a start that fails after a refused call names the host', async () => {
  const program = `fetch('http://licences.test/key').catch(() => process.exit(1))`;
  const choreography = new Choreography({
    roles: [new Role('shop', undefined, { address: 'shop:8080' })],
    services: [new Service({ name: 'shop', command: [process.execPath, '-e', program] })],
  });

  await expect(choreography.enact()).rejects.toThrow(
    /exited with code 1[^]*tried to reach licences\.test:80/,
  );
});
