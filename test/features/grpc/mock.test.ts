import { MockResponse } from 'choreo-rehearsal';
import { started } from './mock-callers';

const stub = () => new MockResponse();

describe('a GrpcMock', () => {
  test('answers all four kinds of call, and records each as a request, its frames and a reply', async () => {
    const { mock, caller } = await started();
    mock.returnFor('GetProduct', stub().whenReceive({ id: 7 }).replyWith({ id: 7, name: 'milk' }));
    mock.returnFor('Watch', stub().replyWithStream({ cents: 1 }, { cents: 2 }));
    mock.returnFor('Restock', stub().replyWith({ count: 2 }));
    mock.returnFor(
      'Haggle',
      stub().replyWithStream<unknown>(async function* (_request, _message, received) {
        for await (const offer of received) yield { cents: (offer.value as { cents: number }).cents + 1 };
      }),
    );

    expect(await caller.call('GetProduct', { id: 7 })).toMatchObject({
      code: 'OK',
      replies: [{ name: 'milk' }],
    });
    expect(await caller.call('Watch')).toMatchObject({ code: 'OK', replies: [{ cents: 1 }, { cents: 2 }] });
    expect(await caller.call('Restock', [{ id: 1 }, { id: 2 }])).toMatchObject({
      code: 'OK',
      replies: [{ count: 2 }],
    });
    expect(await caller.call('Haggle', [{ cents: 5 }])).toMatchObject({
      code: 'OK',
      replies: [{ cents: 6 }],
    });

    const product = (id: number): unknown => expect.objectContaining({ id });
    expect(mock.trace.messages.map(({ kind, operation, body }) => [kind, operation, body?.value])).toEqual([
      ['request', 'Catalogue/GetProduct', { id: 7 }],
      ['response', 'Catalogue/GetProduct', product(7)],
      ['request', 'Catalogue/Watch', { id: 0 }],
      ['event', 'Catalogue/Watch', { cents: 1 }],
      ['event', 'Catalogue/Watch', { cents: 2 }],
      ['response', 'Catalogue/Watch', undefined],
      ['request', 'Catalogue/Restock', undefined],
      ['event', 'Catalogue/Restock', product(1)],
      ['event', 'Catalogue/Restock', product(2)],
      ['response', 'Catalogue/Restock', { count: 2 }],
      ['request', 'Catalogue/Haggle', undefined],
      ['event', 'Catalogue/Haggle', { cents: 5 }],
      ['event', 'Catalogue/Haggle', { cents: 6 }],
      ['response', 'Catalogue/Haggle', undefined],
    ]);
    expect(mock.url).toBe(`http://127.0.0.1:${mock.port}`);
    mock.verify();
  });
});
