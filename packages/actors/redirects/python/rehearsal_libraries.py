"""Redirects the libraries that dial or listen in C, each once it has been imported."""
import os
import re
import sys

from rehearsal_redirects import GATEWAY, LOOPBACK, OWN, is_address, lead, name_to_look_up, note_found


def lead_postgres(settings, failure):
    """The changes to libpq's settings. The host stays, since TLS and the password file go by it."""

    def listed(key):
        return str(settings.get(key) or os.environ.get("PG" + key.upper(), "")).split(",")

    hosts, addresses, ports = listed("host"), listed("hostaddr"), listed("port")
    count = max(len(hosts), len(addresses))
    hosts, addresses, ports = [(one * count)[:count] for one in (hosts, addresses, ports)]
    is_changed = False
    for index in range(count):
        host, port = addresses[index] or hosts[index], ports[index] or "5432"
        if host[:1] in ("", "/", "@") or not port.isdigit():
            continue
        try:
            new_host, new_port = lead(host, int(port))
        except ConnectionRefusedError as refusal:
            raise failure(refusal.strerror) from None
        if (new_host, new_port) != (host, int(port)):
            addresses[index], ports[index] = new_host if is_address(new_host) else "", str(new_port)
            is_changed = True
    return {"hostaddr": ",".join(addresses), "port": ",".join(ports)} if is_changed else {}


def patch_psycopg2(psycopg2):
    connect, extensions = psycopg2._connect, psycopg2.extensions

    def connect_led(dsn, *args, **options):
        changes = lead_postgres(extensions.parse_dsn(dsn), psycopg2.OperationalError)
        return connect(extensions.make_dsn(dsn, **changes), *args, **options)

    psycopg2._connect = connect_led


def patch_psycopg(psycopg):
    def led(connect):
        def connect_led(cls, conninfo="", **options):
            settings = psycopg.conninfo.conninfo_to_dict(conninfo)
            settings.update((key, value) for key, value in options.items() if value is not None)
            options.update(lead_postgres(settings, psycopg.OperationalError))
            return connect(cls, conninfo, **options)

        return classmethod(connect_led)

    for kind in (psycopg.Connection, psycopg.AsyncConnection):
        kind.connect = led(kind.connect.__func__)
    psycopg.connect = psycopg.Connection.connect


def lead_kafka(settings):
    """Only the first addresses need leading: the tap gives its own for all that follow."""

    def led(server):
        scheme, slashes, place = server.rpartition("://")
        host, port = re.match(r"(.*?)(?::(\d+))?$", place).groups()
        dialled = (host, int(port or 9092))
        edge = lead(*dialled)
        if edge == dialled:
            return server
        return "%s%s%s:%d" % (scheme, slashes, "[%s]" % edge[0] if ":" in edge[0] else edge[0], edge[1])

    if not isinstance(settings, dict):
        return settings
    settings = dict(settings)
    for key in ("bootstrap.servers", "metadata.broker.list"):
        if isinstance(settings.get(key), str):
            settings[key] = ",".join(led(server) for server in settings[key].replace(",", " ").split())
    return settings


def patch_confluent_kafka(cimpl):
    def led(kind):
        class Led(kind):
            def __init__(self, *args, **options):
                kind.__init__(self, *map(lead_kafka, args), **lead_kafka(options))

        Led.__name__ = Led.__qualname__ = kind.__name__
        return Led

    for name in ("Producer", "Consumer", "_AdminClientImpl"):
        setattr(cimpl, name, led(getattr(cimpl, name)))


def patch_uvloop(uvloop):
    create_connection, getaddrinfo = uvloop.Loop.create_connection, uvloop.Loop.getaddrinfo

    async def create_connection_led(self, protocol_factory, host=None, port=None, **options):
        if host is not None and str(port).isdigit():
            if options.get("ssl") and options.get("server_hostname") is None:
                options["server_hostname"] = host
            host, port = lead(host, int(port))
        return await create_connection(self, protocol_factory, host, port, **options)

    async def getaddrinfo_led(self, host, port, **options):
        found = await getaddrinfo(self, name_to_look_up(host, port), port, **options)
        note_found(host, [entry[4][0] for entry in found])
        return found

    uvloop.Loop.create_connection = create_connection_led
    uvloop.Loop.getaddrinfo = getaddrinfo_led


def patch_aiohttp(aiohttp):
    """Where aiodns is installed, aiohttp asks DNS through c-ares."""

    async def resolve(self, *args, **options):
        return await aiohttp.ThreadedResolver().resolve(*args, **options)

    if GATEWAY is not None:
        aiohttp.AsyncResolver.resolve = resolve


def move_grpc_port(kind):
    """grpcio binds in C. Its channels need nothing, since they take the proxy."""

    def moved(add_port):
        def add_port_moved(self, address, *args, **options):
            if str(address).rpartition(":")[2] != str(OWN["fixed"]):
                return add_port(self, address, *args, **options)
            # A server may ask for its port once for IPv4 and once for IPv6.
            if not getattr(self, "_rehearsal_is_moved", False):
                add_port(self, "%s:%d" % (LOOPBACK, OWN["reserved"]), *args, **options)
                self._rehearsal_is_moved = True
            return OWN["fixed"]

        return add_port_moved

    if OWN:
        kind.add_insecure_port = moved(kind.add_insecure_port)
        kind.add_secure_port = moved(kind.add_secure_port)


PATCHES = {
    "aiohttp": patch_aiohttp,
    "confluent_kafka.cimpl": patch_confluent_kafka,
    "grpc._server": lambda module: move_grpc_port(module._Server),
    "grpc.aio._server": lambda module: move_grpc_port(module.Server),
    "psycopg2": patch_psycopg2,
    "psycopg": patch_psycopg,
    "uvloop": patch_uvloop,
}


class PatchingLoader:
    def __init__(self, loader):
        self.loader = loader

    def __getattr__(self, name):
        return getattr(self.loader, name)

    def exec_module(self, module):
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        try:
            PATCHES[module.__name__](module)
        except AttributeError as error:
            sys.stderr.write("Rehearsal cannot redirect this version of %s: %s\n" % (module.__name__, error))


class PatchingFinder:
    is_searching = False

    def find_spec(self, name, path=None, target=None):
        # Another hook may ask all the finders in its turn.
        if name not in PATCHES or self.is_searching:
            return None
        from importlib.util import find_spec

        self.is_searching = True
        try:
            spec = find_spec(name)
        finally:
            self.is_searching = False
        if spec is not None and spec.loader is not None:
            spec.loader = PatchingLoader(spec.loader)
        return spec


def install():
    sys.meta_path.insert(0, PatchingFinder())
