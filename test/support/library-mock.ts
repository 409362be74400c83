import { MockResponse, WSMock } from 'choreo-rehearsal';
import { LIBRARY } from './soap-rig';

export const BOOK = { isbn: '85-359', title: 'São <Bernardo> & co', price: 12.5, author: ['Ramos'] };
/** Line ends, a byte that is no UTF-8, and a zero. */
export const AWKWARD_BYTES = Buffer.from('0d0aff000a', 'hex');
export const REVERSED_BYTES = Buffer.from(AWKWARD_BYTES).reverse();

/** The library of library.wsdl, behaving as every other stack's version of it does. */
export function libraryMock({ mtom }: { mtom?: boolean } = {}): WSMock {
  const reader = { soapHeaders: { Reader: { card: 7 } } };
  const quota = { soapHeaders: { Quota: { remaining: 6 } } };
  const notFound = { name: 'NotFound', code: 'Client', reason: 'No such book', detail: { isbn: '0' } };
  return new WSMock('library', LIBRARY, { invalidRequests: 'refuse' })
    .returnFor(
      'findBook',
      new MockResponse().whenReceive(BOOK.isbn).whenMessage(reader).replyWith({ book: BOOK }).with(quota),
    )
    .returnFor('findBook', new MockResponse().whenReceive('0').replyWithFault(notFound))
    .returnFor(
      'reverse',
      new MockResponse()
        .replyWith<{ data: Buffer }>(({ value }) => Buffer.from(value.data).reverse())
        .with({ mtom }),
    )
    .returnFor('donate', new MockResponse().whenReceive('Iracema'))
    .returnFor(
      'shout',
      new MockResponse().replyWith((phrase) => `${phrase.getContent()}!`),
    )
    .returnFor(
      'add',
      new MockResponse().replyWith<{ a: number; b: number }>(({ value }) => value.a + value.b),
    );
}
