import { withBrokerLogin } from './broker-login';

const OFFICIAL = {
  RABBITMQ_DEFAULT_USER: 'shop',
  RABBITMQ_DEFAULT_PASS: 'p@ss/100%',
  RABBITMQ_DEFAULT_VHOST: '/eu',
};

test.each([
  ['amqp://127.0.0.1:1', OFFICIAL, 'amqp://shop:p%40ss%2F100%25@127.0.0.1:1/%2Feu'],
  ['amqp://me:mine@127.0.0.1:1/us', OFFICIAL, 'amqp://me:mine@127.0.0.1:1/us'],
  ['amqp://127.0.0.1:1', { RABBITMQ_DEFAULT_PASS: 'word' }, 'amqp://guest:word@127.0.0.1:1'],
  ['amqp://127.0.0.1:1', { RABBITMQ_PASSWORD: 'word' }, 'amqp://user:word@127.0.0.1:1'],
  ['amqp://127.0.0.1:1', {}, 'amqp://127.0.0.1:1'],
  ['mqtt://127.0.0.1:1', OFFICIAL, 'mqtt://127.0.0.1:1'],
])('%s with %j is %s', (url, env, expected) => {
  expect(withBrokerLogin(url, env)).toBe(expected);
});
