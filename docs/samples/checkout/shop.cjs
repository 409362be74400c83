const serve = require('./serve.cjs');

exports.start = (env) => {
  const orders = [];
  const callBank = (path, body) =>
    fetch(env.BANK_URL + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });

  async function pay(amount) {
    if (amount === 0) return 'paid';
    // The deliberate bug: the bank cannot tell this retry from a second payment.
    const reply = await callBank('/payments', { amount }).catch(() => callBank('/payments', { amount }));
    return reply.ok ? 'paid' : 'declined';
  }

  async function buy({ amount, byTransfer }) {
    const order = { id: orders.length + 1, state: 'waiting' };
    orders.push(order);
    const callbackUrl = `${env.OWN_URL}/orders/${order.id}/confirmation`;
    if (byTransfer) await callBank('/transfers', { amount, callbackUrl });
    else order.state = await pay(amount);
    return order;
  }

  return serve(env.PORT, async (method, url, body) => {
    if (url === '/orders') return [201, await buy(body)];
    const order = orders[Number(url.split('/')[2]) - 1];
    if (method === 'POST') order.state = 'paid';
    return [200, order];
  });
};
