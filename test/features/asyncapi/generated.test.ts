import { Broker, loadContract } from 'choreo-rehearsal';
import { rehearsal } from '../cli/rehearsal';
import { object, useFiles, version3 } from './documents';
import { problemsOf } from './problems-of';

// What generators write, where the specification has something else in mind.

const save = useFiles();
const thing = { payload: object({ id: { type: 'integer' } }) };

test('"cc" may be a single key, and a choice may be in capitals', async () => {
  const channel = { bindings: { amqp: { exchange: { name: 'orders', type: 'TOPIC' }, queue: 'billing' } } };
  const operation = { bindings: { amqp: { cc: 'order.placed' } } };
  await using broker = await new Broker({
    contract: save(version3({ thing }, { channel, operation })),
  }).start();

  expect((await broker.publish('it')).url).toBe('order.placed');
});

test('a number or a flag may be text', async () => {
  const operation = { bindings: { mqtt: { qos: '2', retain: 'false' } } };
  const { operations } = await loadContract(save(version3({ thing }, { operation })));

  expect(operations[0]?.events?.request.mqtt).toEqual({ qos: 2, retain: false });
});

test('an empty event is one whose payload is of the type null', async () => {
  const contract = save(version3({ tick: { payload: { type: 'null' } } }));

  expect(await problemsOf({ contract }, { things: undefined })).toBe('none');
  expect(await problemsOf({ contract: save(version3({ thing })) }, { things: undefined })).toContain(
    'does not fit',
  );
});

test('Avro that only a JSON Schema describes is refused with the reason', async () => {
  const contract = save(version3({ thing: { ...thing, contentType: 'application/avro' } }));
  await using broker = await new Broker({ contract }).start();

  await expect(broker.publish('it')).rejects.toThrow(
    /does not say how Avro lays out its bytes[^]*schemaFormat/,
  );
});

test('a slip in a keyword is refused with its line', async () => {
  const contract = save(version3({ thing: { payload: { requried: ['id'] } } }));

  await expect(loadContract(contract)).rejects.toThrow(/events\.yaml:11[^]*Did you mean "required"/);
});

test('a message in RAML has an unknown type, and leaves the others theirs', async () => {
  const other = {
    payload: { schemaFormat: 'application/raml+yaml;version=1.0', schema: 'type: object' },
  };
  const { stdout } = await rehearsal(['types', save(version3({ thing, other }))]);

  expect(stdout).toMatch(/received: .*unknown/);
  expect(stdout).toContain('id: number');
});
