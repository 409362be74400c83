/** What clients send first, or servers that greet, with one character for each byte. */
const OPENINGS: readonly (readonly [string, RegExp])[] = [
  /* eslint-disable no-control-regex */
  ['AMQP 1.0', /^AMQP[\0\x02\x03]\x01\0\0/],
  ['AMQP 0-9-1', /^AMQP/],
  ['MQTT', /^\x10.{1,4}\0(\x04MQTT|\x06MQIsdp)/s],
  ['TLS', /^\x16\x03/],
  ['PostgreSQL', /^\0\0..(\0\x03\0.user|\0\x03\0.[a-z_]{4}|\x04\xd2\x16[\x2e-\x30])/s],
  ['Redis', /^(\*\d+\r\n\$|(PING|HELLO|AUTH|SELECT|SET|INFO)( [^{]|\r?\n))/i],
  ['MongoDB', /^.{8}\0{4}[\xd4\xdd]\x07\0\0/s],
  ['Kafka', /^\0.{3}\0[\0-\x60]\0[\0-\x20].{4}(\0|\xff\xff)/s],
  ['MySQL', /^..\0\0(\x0a\d|\xff)/s],
  ['SQL Server (TDS)', /^\x12\x01..\0\0/s],
  ['NATS', /^(INFO|CONNECT) \{/],
  ['SSH', /^SSH-\d/],
  ['SMTP or FTP', /^220[ -]/],
  ['STOMP', /^(CONNECT|STOMP)\r?\n/],
  /* eslint-enable no-control-regex */
];

/** HTTP/1, however malformed, or the settings with which an HTTP/2 server greets. */
// eslint-disable-next-line no-control-regex
const HTTP = /^(\s*[A-Z-]+ +[/*]|[^\r\n]*HTTP\/\d|\0..\x04\0\0\0\0\0)/s;

/** The protocol that a connection opens with, unless that is HTTP. */
export function foreignProtocol(opening: Buffer): string | undefined {
  const text = opening.toString('latin1', 0, 4096);
  if (HTTP.test(text)) return undefined;
  return OPENINGS.find(([, pattern]) => pattern.test(text))?.[0] ?? 'an unknown protocol';
}
