"""Leads a service's sockets by the run's table. It decides as src/table.ts does.

It changes the C module _socket, on which socket, asyncio, ssl and gevent all build.
"""
import _socket
import errno
import json
import os
import sys

TABLE = json.loads(os.environ["REHEARSAL_REDIRECTS"])
OWN = TABLE.get("own") or {}
GATEWAY = TABLE.get("gateway")
EDGES = {(edge["host"], edge["port"]): (edge["to"]["host"], edge["to"]["port"]) for edge in TABLE["edges"]}
NAMED = {host for host, _ in EDGES}
ALIASES = {alias["host"]: alias["address"] for alias in TABLE["aliases"] if alias["host"] in NAMED}
ALIASED = {alias["address"]: alias["host"] for alias in TABLE["aliases"]}
ALLOWED = {(place["host"], place["port"]) for place in TABLE["allowed"]}
LOOPBACK = "127.0.0.1"
ANY_PORT = 0
# Windows lacks the name before Python 3.8.
IPPROTO_IPV6 = 41

RealSocket = _socket.socket
real_getaddrinfo = _socket.getaddrinfo
# The allowed hosts that have been found at each address.
found_at = {}
listens_at = set()


def plain_host(host):
    text = host.decode("latin-1") if isinstance(host, (bytes, bytearray)) else host or ""
    text = text.lower().strip("[]").rstrip(".")
    if text.startswith("::ffff:") and "." in text:
        text = text[len("::ffff:"):]
    return "localhost" if text in ("", LOOPBACK, "::1", "0.0.0.0", "::") else text


def is_address(host):
    return ":" in host or host.replace(".", "").isdigit()


def may_pass(host, port):
    is_loopback = host == "localhost" or host.endswith(".localhost") or (host.startswith("127.") and is_address(host))
    if GATEWAY is None or is_loopback or host in TABLE["local"]:
        return True
    return any(name == host and (ANY_PORT in (port, allowed) or port == allowed) for name, allowed in ALLOWED)


def report_refusal(host, port):
    """Asks the gateway for what it will refuse, so that the run knows before the caller does. Gives the reason."""
    from urllib.parse import quote

    authority = "%s:%d" % ("[%s]" % host if ":" in host else quote(host, safe=""), port)
    reply = b""
    gateway = RealSocket(_socket.AF_INET, _socket.SOCK_STREAM)
    try:
        gateway.settimeout(30)
        RealSocket.connect(gateway, (LOOPBACK, GATEWAY))
        gateway.sendall(("CONNECT %s HTTP/1.1\r\n\r\n" % authority).encode())
        reply = b"".join(iter(lambda: gateway.recv(4096), b""))
    except OSError:
        pass
    finally:
        gateway.close()
    return reply.partition(b"\r\n\r\n")[2].decode() or authority


def lead(dialled, port):
    """The host and the port at which a connection is to be made. Raises if it is refused."""
    plain = plain_host(dialled)
    host = ALIASED.get(plain, plain)
    if host == "localhost" and port == OWN.get("fixed"):
        return ("::1" if listens_at == {"::1"} else LOOPBACK), OWN["reserved"]
    if (host, port) in EDGES:
        return EDGES[host, port]
    names = found_at.get(host, ())
    if any(may_pass(name, port) for name in (host,) + names):
        return (dialled if host == plain else host), port
    raise ConnectionRefusedError(errno.ECONNREFUSED, report_refusal(names[-1] if names else host, port))


def name_to_look_up(name, port=None):
    """A named host gets its alias: with 127.0.0.1, a library that dials in C would reach whatever listens there."""
    host = plain_host(name)
    if host in ALIASES:
        return ALIASES[host]
    if is_address(host) or may_pass(host, ANY_PORT):
        return name
    number = int(port) if str(port).isdigit() else ANY_PORT
    raise _socket.gaierror(_socket.EAI_NONAME, report_refusal(host, number))


def note_found(name, addresses):
    host = plain_host(name)
    for address in addresses if any(host == allowed for allowed, _ in ALLOWED) else ():
        if host not in found_at.get(address, ()):
            found_at[address] = found_at.get(address, ()) + (host,)


def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    name = host if flags & _socket.AI_NUMERICHOST else name_to_look_up(host, port)
    if name is not host:
        # On a machine with no network, AI_ADDRCONFIG would rule the alias out.
        flags &= ~getattr(_socket, "AI_ADDRCONFIG", 0)
    found = real_getaddrinfo(name, port, family, type, proto, flags)
    note_found(host, [entry[4][0] for entry in found])
    return found


def gethostbyname_ex(host, real=_socket.gethostbyname_ex):
    name = name_to_look_up(host)
    found = real(host) if name is host else (host, [], [name])
    note_found(host, found[2])
    return found


def gethostbyname(host, real=_socket.gethostbyname):
    address = real(name_to_look_up(host))
    note_found(host, [address])
    return address


def is_tcp(sock, address):
    is_inet = sock.family in (_socket.AF_INET, _socket.AF_INET6) and sock.type & 0xF == _socket.SOCK_STREAM
    return is_inet and isinstance(address, tuple) and len(address) > 1 and isinstance(address[1], int)


def led(sock, address):
    if not is_tcp(sock, address):
        return address
    host, port = lead(*address[:2])
    if (host, port) == address[:2]:
        return address
    needs_mapping = sock.family == _socket.AF_INET6 and ":" not in host and is_address(host)
    return ("::ffff:" + host if needs_mapping else host), port


def connect(self, address):
    return RealSocket.connect(self, led(self, address))


def connect_ex(self, address):
    try:
        return RealSocket.connect_ex(self, led(self, address))
    except ConnectionRefusedError as refusal:
        return refusal.errno


def bind(self, address):
    if not is_tcp(self, address) or address[1] != OWN.get("fixed"):
        return RealSocket.bind(self, address)
    port = OWN["reserved"]
    is_ipv4 = self.family == _socket.AF_INET
    if is_ipv4 or not (address[0] == "::1" or self.getsockopt(IPPROTO_IPV6, _socket.IPV6_V6ONLY)):
        listens_at.add(LOOPBACK)
        return RealSocket.bind(self, (LOOPBACK if is_ipv4 else "::ffff:" + LOOPBACK, port))
    try:
        RealSocket.bind(self, ("::1", port))
        listens_at.add("::1")
    except OSError as error:
        # With IPv6 turned off, as in many containers, only the wildcard can be bound, and nobody can reach it.
        if error.errno != errno.EADDRNOTAVAIL:
            raise
        RealSocket.bind(self, (address[0], port))


def install():
    methods = {"connect": connect, "connect_ex": connect_ex, "bind": bind}
    _socket.socket = type("socket", (RealSocket,), dict(methods, __slots__=(), __module__="_socket"))
    _socket.getaddrinfo = getaddrinfo
    # A .pth file may have imported it already.
    early = sys.modules.get("socket")
    for module in filter(None, (_socket, early)):
        module.gethostbyname = gethostbyname
        module.gethostbyname_ex = gethostbyname_ex
    for name, method in methods.items() if early else ():
        setattr(early.socket, name, method)
