// The front desk lends a book: it looks the book up, records the loan, and tells the member by mail.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

async function lend({ isbn, member }) {
  const days = Number(process.env.LOAN_DAYS);
  const found = await fetch(`http://catalogue:8080/books/${encodeURIComponent(isbn)}`);
  if (!found.ok) return [found.status, await found.json()];
  const { title } = await found.json();

  const address = new URL('http://loans:8080/loans');
  for (const [name, value] of Object.entries({ isbn, member, days })) address.searchParams.set(name, value);
  const recorded = await fetch(address, { method: 'POST' });
  const outcome = await recorded.json();
  if (!recorded.ok) return [recorded.status, outcome];

  const mailed = await fetch('https://mail.example/messages', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ to: member, text: `Please return ${title} within ${days} days.` }),
  });
  return [201, { title, days, mailed: mailed.ok }];
}

createServer(async (request, response) => {
  const [status, body] = await json(request)
    .then(lend)
    .catch((error) => [500, { problem: error.message }]);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}).listen(8080);
