import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { Broker } from 'choreo-rehearsal';
import { PATIENTLY } from '../../support/test-broker';

test("a container's Kafka that goes away is not looked for at the address that it advertised", async () => {
  await using advertised = await new Broker({ protocol: 'kafka' }).start();
  const sockets: Socket[] = [];
  const published = createServer((socket) => {
    const upstream = connect(Number(new URL(advertised.url).port), '127.0.0.1');
    sockets.push(...[socket, upstream].map((one) => one.on('error', () => {})));
    socket.pipe(upstream).pipe(socket);
  });
  await once(published.listen(0, '127.0.0.1'), 'listening');
  const { port } = published.address() as AddressInfo;
  await using broker = await new Broker(`kafka://127.0.0.1:${port}`, { isolate: false }).start();
  await broker.publish('orders', 1);

  published.close();
  for (const socket of sockets) socket.destroy();

  await expect(broker.trace.waitFor({ body: 2 }, PATIENTLY)).rejects.toThrow('went away');
  await expect(broker.publish('orders', 2)).rejects.toThrow('went away');
});
