"""The lab's stand-in for the internet, at 192.0.2.1 and 2001:db8::1.

It answers every name with its own address and every HTTP request with 200, and writes a line to
/run/lab/heard for each connection and datagram.
"""
import socket
import socketserver
import struct
import threading

HEARD = open("/run/lab/heard", "a", buffering=1)


class Web(socketserver.BaseRequestHandler):
    def handle(self):
        HEARD.write(f"tcp {self.server.server_address[1]}\n")
        if self.request.recv(8192):
            self.request.sendall(b"HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n")


class Datagrams(socketserver.BaseRequestHandler):
    def handle(self):
        packet, sock = self.request
        port = self.server.server_address[1]
        HEARD.write(f"udp {port}\n")
        if port == 53:
            sock.sendto(answer(packet), self.client_address)


def answer(query):
    question = query[12:query.index(b"\0", 12) + 5]
    wants_ipv4 = question.endswith(b"\0\1\0\1")
    header = query[:2] + struct.pack("!5H", 0x8180, 1, wants_ipv4, 0, 0)
    record = struct.pack("!3HIH4B", 0xC00C, 1, 1, 0, 4, 192, 0, 2, 1)
    return header + question + (record if wants_ipv4 else b"")


def serve(kind, port, handler):
    class Server(kind):
        address_family = socket.AF_INET6
        request_queue_size = 128

        def handle_error(self, request, client_address):
            pass  # a client that only knocks resets the connection

    threading.Thread(target=Server(("::", port), handler).serve_forever).start()


for tcp_port in (9, 80, 443):
    serve(socketserver.ThreadingTCPServer, tcp_port, Web)
for udp_port in (9, 53):
    serve(socketserver.UDPServer, udp_port, Datagrams)
print("ready", flush=True)
