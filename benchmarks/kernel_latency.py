"""Measures, through jupyter_client, a cell's round trip and how soon an interrupt takes effect.

After `scripts/tour` has installed the kernel: .venv/bin/python benchmarks/kernel_latency.py [KERNEL_NAME]
"""

import statistics
import sys
import time

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager, start_new_kernel

LONG_COMPUTATIONS = {
    "endless loop": "while true do null",
    "long gb": "R = ZZ/32003[x_1..x_14]; gb ideal apply(14, i -> random(3, R) + random(2, R))",
}


def round_trip(client: BlockingKernelClient, code: str) -> float:
    """Seconds from the request until the result, the idle status and the reply have all come."""
    start = time.perf_counter()
    reply = client.execute_interactive(code, output_hook=lambda _: None, allow_stdin=False, timeout=10)
    if reply["content"]["status"] != "ok":
        sys.exit(f"{code} failed: {reply['content']}")
    return time.perf_counter() - start


def interruption(manager: KernelManager, client: BlockingKernelClient, code: str, delay: float) -> float:
    """Seconds from an interrupt, sent `delay` seconds into the cell, until the reply."""
    client.execute(code)
    time.sleep(delay)
    start = time.perf_counter()
    manager.interrupt_kernel()
    reply = client.get_shell_msg(timeout=60)
    seconds = time.perf_counter() - start
    if reply["content"].get("ename") != "Interrupted":
        sys.exit(f"{code} was not interrupted: {reply['content']}")
    return seconds


def report(name: str, seconds: list[float]) -> None:
    print(f"{name:28} median {1000 * statistics.median(seconds):7.2f} ms   worst {1000 * max(seconds):7.2f} ms")


def main() -> None:
    manager, client = start_new_kernel(kernel_name=sys.argv[1] if len(sys.argv) > 1 else "m2")
    try:
        round_trip(client, "kept = 17")
        report("round trip of 1+1", [round_trip(client, "1+1") for _ in range(500)])
        for name, code in LONG_COMPUTATIONS.items():
            report(f"interrupt, {name}", [interruption(manager, client, code, 0.4 * n) for n in range(1, 8)])
        round_trip(client, "assert(kept == 17)")
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


if __name__ == "__main__":
    main()
