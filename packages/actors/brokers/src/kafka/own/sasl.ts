import { createHash, createHmac, pbkdf2, randomBytes } from 'node:crypto';
import { unescape } from 'node:querystring';
import { promisify } from 'node:util';
import { clock, UsageError } from '@rehearsal/support';
import { SaslAuthenticate, SaslHandshake } from '../wire/apis/login';
import { ERRORS } from '../wire/error-codes';
import { check } from './failures';
import type { NodeConnection } from './node-connection';

/** The best first. */
const MECHANISMS = ['SCRAM-SHA-512', 'SCRAM-SHA-256', 'PLAIN'];
/** Fewer rounds would make the password easy to guess from our proof. Kafka itself allows up to 16,384. */
const ROUNDS = { least: 4096, most: 1_000_000 };
const SAFE_PART_OF_SESSION = 0.8;

type Exchange = (token: string) => Promise<string>;

class WrongLogin extends Error {}

async function scram(exchange: Exchange, hash: string, user: string, password: string): Promise<void> {
  const hmac = (key: Buffer, text: string): Buffer => createHmac(hash, key).update(text).digest();
  const nonce = randomBytes(18).toString('hex');
  const first = `n=${user.replaceAll('=', '=3D').replaceAll(',', '=2C')},r=${nonce}`;
  const challenge = await exchange(`n,,${first}`);
  const [, nonces = '', salt = '', count] = /^r=([^,]+),s=([^,]+),i=(\d+)/.exec(challenge) ?? [];
  const rounds = Number(count);
  if (!nonces.startsWith(nonce) || rounds < ROUNDS.least || rounds > ROUNDS.most)
    throw new Error('its SCRAM challenge is not a sound one');
  const size = createHash(hash).digest().length;
  const salted = await promisify(pbkdf2)(password, Buffer.from(salt, 'base64'), rounds, size, hash);
  const last = `c=biws,r=${nonces}`;
  const signed = [first, challenge, last].join();
  const key = hmac(salted, 'Client Key');
  const proof = hmac(createHash(hash).update(key).digest(), signed);
  key.forEach((byte, at) => proof.writeUInt8(byte ^ proof.readUInt8(at), at));
  const [verdict = ''] = (await exchange(`${last},p=${proof.toString('base64')}`)).split(',');
  if (verdict.startsWith('e=')) throw new WrongLogin();
  if (verdict !== `v=${hmac(hmac(salted, 'Server Key'), signed).toString('base64')}`)
    throw new Error('it could not prove that it knows the password');
}

/** Logs our connections in as the user of a URL, and remembers the mechanism that worked. */
export class Login {
  readonly #user: string;
  readonly #password: string;
  #mechanisms = MECHANISMS;

  constructor(url: URL) {
    [this.#user, this.#password] = [unescape(url.username), unescape(url.password)];
    const stated = url.searchParams.get('mechanism');
    if (stated === null) return;
    this.#mechanisms = MECHANISMS.filter((name) => name === stated.toUpperCase());
    if (this.#mechanisms.length === 0)
      throw new UsageError(
        `The "mechanism" of a Kafka URL is one of ${MECHANISMS.join(', ')}, unlike "${stated}".`,
      );
    if (!this.isGiven)
      throw new UsageError('A Kafka URL with a "mechanism" needs user:password@ before its host.');
  }

  get isGiven(): boolean {
    return this.#user !== '';
  }

  /** A user may have a password for only some of the broker's mechanisms, and each failure costs the connection. */
  async admit(open: () => Promise<NodeConnection>): Promise<NodeConnection> {
    if (!this.isGiven) return open();
    const refused: string[] = [];
    let offered = this.#mechanisms;
    for (const mechanism of this.#mechanisms) {
      if (!offered.includes(mechanism)) continue;
      const connection = await open();
      try {
        const { errorCode, mechanisms } = await connection.ask(SaslHandshake, { mechanism });
        if (errorCode === ERRORS.ILLEGAL_SASL_STATE)
          throw new Error('it takes no login on this port, so leave user:password@ out');
        offered = mechanisms;
        if (errorCode === ERRORS.NONE) {
          await this.#prove(connection, mechanism);
          this.#mechanisms = [mechanism];
          return connection;
        }
        connection.close();
      } catch (error) {
        connection.close();
        if (!(error instanceof WrongLogin)) throw error;
        refused.push(mechanism);
      }
    }
    throw new Error(
      refused.length > 0
        ? `it refused the name or the password of "${this.#user}" (by ${refused.join(', ')})`
        : `it offers a login by ${offered.join(', ') || 'no mechanism'}, and not by ${this.#mechanisms.join(', ')}`,
    );
  }

  async #prove(connection: NodeConnection, mechanism: string): Promise<void> {
    const exchange: Exchange = async (text) => {
      const answer = await connection.ask(SaslAuthenticate, { token: Buffer.from(text) });
      if (answer.errorCode === ERRORS.SASL_AUTHENTICATION_FAILED) throw new WrongLogin();
      check(answer.errorCode, 'the login');
      if (answer.sessionLifetimeMs > 0)
        connection.expiresAt = clock.now() + answer.sessionLifetimeMs * SAFE_PART_OF_SESSION;
      return answer.token.toString();
    };
    if (mechanism === 'PLAIN') await exchange(`\0${this.#user}\0${this.#password}`);
    else await scram(exchange, `sha${mechanism.slice(-3)}`, this.#user, this.#password);
  }
}
