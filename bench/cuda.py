"""PyTorch's figures for the benchmark's GEMM shapes and primitives: python3 bench/cuda.py

As on the page, a figure is the median wall time of a chain of operations with one wait at its end.
"""
import statistics
import time

import torch

SAMPLE_SECONDS = 0.03
GEMMS = [(1, side, side, side) for side in (4096, 2048, 1024, 512)] + [
    (1, 1023, 1025, 1025),
    (1, 128, 2048, 2048),
    (1, 1, 4096, 4096),
    (1, 200_000, 1, 384),
    (1, 64, 64, 65_536),
    (512, 64, 64, 64),
]


def seconds_each(operation, count):
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count):
        operation()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / count


def report(label, operation, flops=0):
    seconds_each(operation, 3)
    count = max(1, round(SAMPLE_SECONDS / seconds_each(operation, 10)))
    seconds = statistics.median(seconds_each(operation, count) for _ in range(5))
    rate = f"{flops / seconds / 1e12:.3g}" if flops else ""
    print(f"| {label} | {seconds * 1e3:.3g} | {rate} |")


def gemm(dtype, batch, m, n, k):
    a, b = (
        (torch.rand(batch, *shape, device="cuda") * 2 - 1).to(dtype).squeeze(0) for shape in ((m, k), (k, n))
    )
    label = f"{dtype} {f'{batch} of ' if batch > 1 else ''}{m}×{n}×{k}"
    report(label, lambda: a @ b, 2 * batch * m * n * k)


def primitives(power):
    x, b = torch.rand(2, 2**power, device="cuda") * 2 - 1
    operations = {
        "copy": x.clone,
        "elementwise": lambda: x + b,
        "sum": x.sum,
        "4 long sums": lambda: x.view(4, -1).sum(1),
        "sums of 8": lambda: x.view(-1, 8).sum(1),
        "scan": lambda: x.cumsum(0),
        "sort, with indices": x.sort,
    }
    for name, operation in operations.items():
        report(f"{name} 2^{power}", operation)


def main():
    # TF32 rounds the inputs, which an f32 GEMM in WGSL does not.
    torch.backends.cuda.matmul.allow_tf32 = False
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}\n\n| | ms | TFLOP/s |\n|---|---|---|")
    for shape in GEMMS:
        gemm(torch.float32, *shape)
    gemm(torch.float16, *GEMMS[0])
    for power in (12, 20, 24):
        primitives(power)


if __name__ == "__main__":
    main()
