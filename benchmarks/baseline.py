"""Round trips a second of one 100-byte message on a bare Python gRPC stream over a Unix socket."""

import queue
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import grpc

SECONDS = 4
WARM_UP = 500


def round_trips_per_second() -> float:
    rates: queue.SimpleQueue[float] = queue.SimpleQueue()

    def serve(replies: Iterator[bytes], _: grpc.ServicerContext) -> Iterator[bytes]:
        for _trip in range(WARM_UP):
            yield bytes(100)
            next(replies)
        start, trips = time.perf_counter(), 0
        while (seconds := time.perf_counter() - start) < SECONDS:
            yield bytes(100)
            next(replies)
            trips += 1
        rates.put(trips / seconds)

    methods = {"Echo": grpc.stream_stream_rpc_method_handler(serve)}
    server = grpc.server(
        ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler("Bare", methods)]
    )
    with tempfile.TemporaryDirectory() as folder:
        server.add_insecure_port(address := f"unix:{folder}/socket")
        server.start()
        subprocess.run([sys.executable, __file__, address], check=True, timeout=60)
        server.stop(None)
    return rates.get_nowait()


def echo(address: str) -> None:
    outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    with grpc.insecure_channel(address) as channel:
        for message in channel.stream_stream("/Bare/Echo")(iter(outbox.get, None)):
            outbox.put(message)
        outbox.put(None)


if __name__ == "__main__":
    echo(sys.argv[1]) if sys.argv[1:] else print(round(round_trips_per_second()))
