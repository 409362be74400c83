const serve = require('./serve.cjs');

exports.start = (env) =>
  serve(env.PORT, async ({ quantity, price }) => {
    const reply = await fetch(new URL('/postage', env.POST_URL), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ parcels: quantity }),
    });
    const { postage } = await reply.json();
    return { total: quantity * price + postage, currency: 'EUR' };
  });
