import { createRequire } from 'node:module';
import net from 'node:net';
import path from 'node:path';
import { runContender } from '../contender';

interface Mockttp {
  readonly port: number;
  start(): Promise<void>;
  reset(): void;
  forAnyRequest(): { thenForwardTo(origin: string): Promise<unknown> };
}

// mockttp has no option for its address, and would listen on all of them.
const listen = Reflect.get(net.Server.prototype, 'listen') as (...args: unknown[]) => net.Server;
net.Server.prototype.listen = function (this: net.Server, where?: unknown, ...rest: unknown[]) {
  return listen.call(
    this,
    { ...(typeof where === 'object' ? where : { port: where }), host: '127.0.0.1' },
    ...rest,
  );
};

runContender(async (_, endpoint, peers) => {
  const { getLocal } = createRequire(path.resolve(peers, 'package.json'))('mockttp') as {
    getLocal: () => Mockttp;
  };
  const proxy = getLocal();
  const forwardAfresh = async (): Promise<void> => {
    proxy.reset();
    await proxy.forAnyRequest().thenForwardTo(new URL(endpoint).origin);
  };
  await proxy.start();
  await forwardAfresh();
  return { url: `http://127.0.0.1:${proxy.port}/store`, check: forwardAfresh };
});
