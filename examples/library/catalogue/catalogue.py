"""The catalogue knows each book's title, and how many copies the library owns."""
import json
import os
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import psycopg2


def find(isbn):
    login = {'user': os.environ['DB_USER'], 'password': os.environ['DB_PASSWORD']}
    with closing(psycopg2.connect(host='db', dbname='library', **login)) as db, db.cursor() as cursor:
        cursor.execute('select title, copies from books where isbn = %s', [isbn])
        return cursor.fetchone()


class Books(BaseHTTPRequestHandler):
    def do_GET(self):
        try:
            book = find(unquote(self.path.removeprefix('/books/')))
        except psycopg2.OperationalError:
            return self.answer(503, {'problem': 'The catalogue is unavailable.'})
        if book is None:
            return self.answer(404, {'problem': 'There is no such book.'})
        self.answer(200, {'title': book[0], 'copies': book[1]})

    def answer(self, status, value):
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header('Content-Type', 'application/json')
        self.send_header('Content-Length', str(len(body)))
        self.end_headers()
        self.wfile.write(body)


ThreadingHTTPServer(('', 8080), Books).serve_forever()
