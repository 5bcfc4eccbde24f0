"""Estimate the cycles of one encoder layer on ARM cores, without an ARM machine.

qemu records the instructions that a static arm64 build of bench_kernels.c executes, and llvm-mca schedules each
distinct call of a kernel on its model of a core. It assumes that every load hits the first-level cache and that every
branch is predicted.
"""

from __future__ import annotations

import argparse
import re
import subprocess
from collections import Counter
from itertools import groupby

CORES = {
    "neon": ["cortex-a55", "neoverse-n1"],
    "neon-dotprod": ["cortex-a55", "neoverse-n1", "neoverse-v1"],
    "neon-i8mm": ["neoverse-v1"],
}
STEPS = {  # By the start of a function's name.
    "multiply": "multiply",
    "quantize": "quantize",
    "arrange": "quantize",
    "finish": "finish",
    "attend": "attend",
    "round_heads": "attend",
    "score": "attend",
    "add_norm": "norm",
}
PEAK = {  # Each set's instruction, and its multiply-adds.
    "neon": ("smlal v{}.8h, v30.8b, v31.8b", 8),
    "neon-dotprod": ("sdot v{}.4s, v30.16b, v31.16b", 16),
    "neon-i8mm": ("smmla v{}.4s, v30.16b, v31.16b", 32),
}
WEIGHTS = 12 * 384 * 384  # In a layer.

Block = tuple[int, ...]  # The addresses of instructions that run in a row.


def output_of(*command: str, stdin: str | None = None) -> str:
    return subprocess.run(command, input=stdin, check=True, text=True, stdout=subprocess.PIPE).stdout


def disassemble(program: str) -> dict[int, tuple[str, str]]:
    """Return the step and the text of each instruction of the kernels, by address."""
    listing = output_of("llvm-objdump-19", "-d", "--no-show-raw-insn", "--mattr=+dotprod,+i8mm", program)
    code = {}
    for name, body in re.findall(r"^\w+ <(\S+)>:\n((?:.+\n)+)", listing, re.MULTILINE):
        step = next((step for prefix, step in STEPS.items() if name.removeprefix("nd_").startswith(prefix)), None)
        if step is None:
            continue
        for address, text in re.findall(r"^ *(\w+):\s+(.+)", body, re.MULTILINE):
            code[int(address, 16)] = (step, re.sub(r"0x\w+ <.*", ".", text))
    return code


def trace(program: str, addresses: set[int], arguments: list[str]) -> list[Block]:
    """Return the blocks at `addresses` that the program runs, in order."""
    ranges = ",".join(
        f"{start:#x}..{end:#x}"
        for start, end in zip(
            sorted(a for a in addresses if a - 4 not in addresses),
            sorted(a for a in addresses if a + 4 not in addresses),
            strict=True,
        )
    )
    options = ["-cpu", "max", "-d", "in_asm,exec,nochain", "-dfilter", ranges, "-D", "/dev/stdout"]
    log = output_of("qemu-aarch64", *options, program, *arguments)
    blocks = {}
    for listing in re.findall(r"^IN:.*\n((?:0x.+\n)+)", log, re.MULTILINE):
        block = tuple(int(line.partition(":")[0], 16) for line in listing.splitlines())
        blocks[block[0]] = block
    return [blocks[int(start, 16)] for start in re.findall(r"^Trace .*?\[\w+/(\w+)/", log, re.MULTILINE)]


def split_calls(blocks: list[Block], code: dict[int, tuple[str, str]]) -> Counter[tuple[str, tuple[Block, ...]]]:
    """Count the distinct runs of blocks that stay within one step and end at a return."""
    calls: Counter[tuple[str, tuple[Block, ...]]] = Counter()
    for step, run in groupby(blocks, lambda block: code[block[0]][0]):
        call = []
        for block in run:
            call.append(block)
            if code[block[-1]][1] == "ret":
                calls[step, tuple(call)] += 1
                call = []
        if call:
            calls[step, tuple(call)] += 1
    return calls


def schedule(core: str, sequences: list[list[str]]) -> list[int]:
    """Return the cycles that each sequence of instructions takes."""
    source = "".join("# LLVM-MCA-BEGIN\n" + "\n".join(lines) + "\n# LLVM-MCA-END\n" for lines in sequences)
    source = re.sub(r"^(blr?|ret)\b.*", "b .", source, flags=re.MULTILINE)  # llvm-mca does not model calls.
    options = ["-mtriple=aarch64", f"-mcpu={core}", "-iterations=1", "-all-views=0", "-summary-view"]
    report = output_of("llvm-mca-19", *options, stdin=source)
    return [int(cycles) for cycles in re.findall(r"Total Cycles: +(\d+)", report)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="bench_kernels, linked statically for arm64")
    parser.add_argument("--tokens", type=int, default=20)
    parser.add_argument("--memory", type=int, default=60)
    parser.add_argument("--kernels", nargs="+", choices=CORES, default=list(CORES))
    args = parser.parse_args()

    code = disassemble(args.program)
    steps = list(dict.fromkeys(STEPS.values()))
    print(f"Thousands of cycles for one layer, {args.tokens} tokens and {args.memory} of memory")
    print(f"{'kernels':14}{'core':13}" + "".join(f"{name:>10}" for name in [*steps, "total", "of peak"]))
    for kernels in args.kernels:
        calls = split_calls(trace(args.program, set(code), [kernels, str(args.tokens), str(args.memory)]), code)
        sequences = [[code[address][1] for block in call for address in block] for _, call in calls]
        instruction, products = PEAK[kernels]
        spin = [instruction.format(i % 24) for i in range(2400)]
        for core in CORES[kernels]:
            spin_cycles, *cycles = schedule(core, [spin, *sequences])
            totals: Counter[str] = Counter()
            for ((step, _), count), each in zip(calls.items(), cycles, strict=True):
                totals[step] += count * each
            least = args.tokens * WEIGHTS / products * spin_cycles / len(spin)
            figures = "".join(f"{n / 1000:10.0f}" for n in [*(totals[step] for step in steps), totals.total()])
            print(f"{kernels:14}{core:13}{figures}{least / totals['multiply']:10.0%}")


if __name__ == "__main__":
    main()
