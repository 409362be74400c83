import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { echoWsdl } from '../../support/small-wsdl';
import { SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();
const CALL = `
  const [wsdl, endpoint, order] = process.argv.slice(1);
  new (require('choreo-rehearsal').WSClient)(wsdl, { endpoint })
    .request('echo', JSON.parse(order))
    .then((reply) => console.log(JSON.stringify(reply.value)));`;

// A process reads its time zone as it starts, so each needs one of its own.
test.each(['America/Sao_Paulo', 'Asia/Tokyo'])('dates and times are the same in %s', async (TZ) => {
  const wsdl = rig.files({
    'a.wsdl': echoWsdl('<xs:element name="day" type="xs:date"/><xs:element name="at" type="xs:dateTime"/>'),
  });
  const order = { day: '2030-02-01-03:00', at: '2030-02-01T09:00:00' };
  const { url, seen } = await rig.partner(({ body }) => ({ body }));

  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['-e', CALL, wsdl, url, JSON.stringify(order)],
    { env: { ...process.env, TZ } },
  );

  expect(JSON.parse(stdout)).toEqual(order);
  expect(seen[0]!.body.toString()).toMatch(/>2030-02-01-03:00<.*>2030-02-01T09:00:00</);
});
