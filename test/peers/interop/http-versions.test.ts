import { Interceptor, MockResponse, RSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { fixture, QUICK_JVM, run } from './programs';

const curl = (option: string) => (url: string) =>
  run('curl', '-sS', option, '-H', 'Content-Type: application/json', '-d', '{"text":"hi"}', url);

describe.each(['a mock', 'an interceptor'])('%s answers', (actor) => {
  test.each([
    [
      "Java's HttpClient, which offers h2c",
      (url) => run('java', ...QUICK_JVM, fixture('Offering.java'), url),
      2,
    ],
    ['curl, when it offers h2c', curl('--http2'), 1],
    ['curl, with prior knowledge of HTTP/2', curl('--http2-prior-knowledge'), 1],
  ])('%s', async (_, post, count) => {
    await using mock = await new RSMock('notes').start();
    mock.returnFor('POST /notes', new MockResponse().replyWith({ id: 7 }));
    await using interceptor = await new Interceptor().intercept().to(mock);

    const output = await post(`${(actor === 'a mock' ? mock : interceptor).url}/notes`);

    expect(output).toBe('{"id":7}'.repeat(count));
    for (const recorder of [mock, interceptor]) {
      expect(recorder).toHaveMessage({ body: { text: 'hi' } }, count);
      recorder.verify();
    }
  });
});
