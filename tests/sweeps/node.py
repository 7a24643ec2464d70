"""A Dask scheduler, or with its address a worker, on 127.0.0.1 alone. Prints its own address."""

import asyncio
import sys

LOOPBACK = "127.0.0.1"
# Given no host, Dask finds one by aiming a socket at a public address.
LOCAL = {"host": LOOPBACK, "dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}


def stay_on_loopback(event, arguments):
    if event in ("socket.bind", "socket.connect") and arguments[1][0] != LOOPBACK:
        raise RuntimeError(f"{event} to {arguments[1]}")


async def serve(scheduler=None):
    from distributed import Scheduler, Worker

    if scheduler:
        node = Worker(scheduler, nthreads=1, memory_limit=0, **LOCAL)
    else:
        node = Scheduler(port=0, **LOCAL)
    async with node:
        print(node.address, flush=True)
        await node.finished()


if __name__ == "__main__":
    sys.addaudithook(stay_on_loopback)
    if "--without-project" in sys.argv:
        sys.argv.remove("--without-project")
        sys.modules["pqflow"] = None
    asyncio.run(serve(*sys.argv[1:]))
