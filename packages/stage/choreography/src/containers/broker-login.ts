/** Adds what RabbitMQ's official image, or Bitnami's, makes of this environment. What the URL says already stays. */
export function withBrokerLogin(url: string, env: Readonly<Record<string, string>>): string {
  const address = URL.parse(url);
  if (address === null || !/^amqps?:$/.test(address.protocol)) return url;
  const user = env.RABBITMQ_DEFAULT_USER || env.RABBITMQ_USERNAME;
  const password = env.RABBITMQ_DEFAULT_PASS || env.RABBITMQ_PASSWORD;
  const virtualHost = env.RABBITMQ_DEFAULT_VHOST || env.RABBITMQ_VHOST;
  if (address.username === '' && (user || password)) {
    address.username = encodeURIComponent(user || (env.RABBITMQ_DEFAULT_PASS ? 'guest' : 'user'));
    address.password = encodeURIComponent(password || 'guest');
  }
  if (address.pathname.length <= 1 && virtualHost) address.pathname = `/${encodeURIComponent(virtualHost)}`;
  return address.href;
}
