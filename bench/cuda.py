"""PyTorch's figures for the benchmark's GEMM shapes, model and primitives: python3 bench/cuda.py

As on the page, a figure is the median wall time of a chain of operations with one wait at its end.
"""
import statistics
import time

import torch
import torch.nn.functional as F

SAMPLE_SECONDS = 0.03
GEMM_SAMPLE_SECONDS = 0.1
LARGE = 2**24
ROWS = (8192, 1024)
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
    count = max(1, round((GEMM_SAMPLE_SECONDS if flops else SAMPLE_SECONDS) / seconds_each(operation, 10)))
    seconds = statistics.median(seconds_each(operation, count) for _ in range(5))
    rate = f"{flops / seconds / 1e12:.3g}" if flops else ""
    print(f"| {label} | {seconds * 1e3:.3g} | {rate} |")


def gemm(dtype, batch, m, n, k):
    a, b = (
        (torch.rand(batch, *shape, device="cuda") * 2 - 1).to(dtype).squeeze(0) for shape in ((m, k), (k, n))
    )
    label = f"{dtype} {f'{batch} of ' if batch > 1 else ''}{m}×{n}×{k}"
    report(label, lambda: a @ b, 2 * batch * m * n * k)


def minilm(sentences, tokens, width=384, heads=12):
    """A pass of the semantic search example's shape as a CUDA graph, from token ids on the host to vectors on the host."""

    def linear(outputs, inputs):
        return signed(outputs, inputs) / inputs**0.5, signed(outputs)

    sizes = ((3 * width, width), (width, width), (4 * width, width), (width, 4 * width))
    layers = [[linear(*size) for size in sizes] for _ in range(6)]
    words, positions, norm = signed(30_522, width), signed(tokens, width), ((width,), uniform(width), signed(width))
    host_ids = torch.randint(30_522, (sentences, tokens))
    ids = host_ids.cuda()

    def encode():
        x = F.layer_norm(words[ids] + positions, *norm)
        for query_key_value, attention_output, expand, contract in layers:
            parts = F.linear(x, *query_key_value).view(sentences, tokens, 3, heads, -1).permute(2, 0, 3, 1, 4)
            context = F.scaled_dot_product_attention(*parts).transpose(1, 2).flatten(2)
            x = F.layer_norm(x + F.linear(context, *attention_output), *norm)
            x = F.layer_norm(x + F.linear(F.gelu(F.linear(x, *expand)), *contract), *norm)
        return F.normalize(x.mean(1))

    # A first pass loads the libraries, which a capture must not do.
    encode()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        embeddings = encode()

    def run():
        ids.copy_(host_ids)
        graph.replay()
        return embeddings.cpu()

    report(f"MiniLM {sentences} × {tokens}", run)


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


def uniform(*shape):
    return torch.rand(*shape, device="cuda")


def signed(*shape):
    return uniform(*shape) * 2 - 1


def integers(low, high, dtype=torch.int32):
    return torch.randint(low, high, (LARGE,), device="cuda", dtype=dtype)


def other_dtypes():
    # PyTorch has few operations on u32, so i32 stands in for it here and below.
    counts = integers(1, 128)
    report("scan i32 2^24", lambda: counts.cumsum(0, dtype=torch.int32))
    for name, dtype in (("f16", torch.float16), ("i16", torch.int16), ("u8", torch.uint8)):
        x, b = (integers(1, 128).to(dtype) for _ in range(2))
        report(f"elementwise {name} 2^24", lambda: x + b)


def sorting():
    # Each of its sorts gives both the keys and int64 indices.
    x, words, rows = signed(LARGE), integers(-(2**31), 2**31 - 1), signed(*ROWS)
    count = torch.tensor(1000, device="cuda")
    report("argsort 2^24", lambda: x.argsort(stable=True))
    report("argsort i32 2^24", lambda: words.argsort(stable=True))
    report("sort a count of 1000 in i32 2^24, with a read of the count", lambda: words[: count.item()].sort())
    report("sort rows 8192×1024, with indices", rows.sort)


def selection():
    for name, x in (("2^20", signed(2**20)), ("2^24", signed(LARGE)), ("rows 8192×1024", signed(*ROWS))):
        report(f"top 10 of {name}", lambda: x.topk(10))
    words = integers(-(2**31), 2**31 - 1)
    report("keep half i32 2^24, with a read of the count", lambda: words[words >= 0])
    for name, x in (("random", uniform(LARGE)), ("equal", torch.full((LARGE,), 0.3, device="cuda"))):
        report(f"histogram {name} 2^24", lambda: x.histc(256, 0, 1))


def transforms():
    matrix = signed(4096, 4096)
    report("transpose 4096×4096", lambda: matrix.t().contiguous())
    report("uniform 2^24", lambda: uniform(LARGE))
    for name, shape, transform in (
        ("rows 8192×1024", ROWS, torch.fft.fft),
        ("2D 2048×2048", (2048, 2048), torch.fft.fft2),
        ("long 2^22", (2**22,), torch.fft.fft),
    ):
        signal = torch.view_as_complex(signed(*shape, 2))
        report(f"fft {name}", lambda: transform(signal))


def main():
    # TF32 rounds the inputs, which an f32 GEMM in WGSL does not.
    torch.backends.cuda.matmul.allow_tf32 = False
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}\n\n| | ms | TFLOP/s |\n|---|---|---|")
    for shape in GEMMS:
        gemm(torch.float32, *shape)
    gemm(torch.float16, *GEMMS[0])
    minilm(1, 16)
    minilm(32, 128)
    for power in (12, 20, 24):
        primitives(power)
    for power in (22, 23):
        report(f"copy 2^{power}", uniform(2**power).clone)
    other_dtypes()
    sorting()
    selection()
    transforms()


if __name__ == "__main__":
    main()
