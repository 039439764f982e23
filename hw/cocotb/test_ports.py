"""The core's ports under cocotbext-axi's bus models, against the `goppa` command.

Run by `cargo xtask check hardware --part bus`, as: test_ports.py GOPPA FOLDER SOURCE...
"""

import itertools
import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from cocotbext import axi

DESIGN = {"Systemizer": 0, "BlockBits": 32, "BlockLen": 1, "CosetBits": 1}
COMMAND, STATUS, SIZE = 0x00, 0x04, 0x0C
ENCAPSULATE, DECAPSULATE, LOAD_KEY, WIPE = 2, 3, 4, 6
HAS_KEY, OUTPUT_CUT, SHORT_INPUT = 0x2, 0x20, 0x800


def goppa(program, line, folder="."):
    subprocess.run([program, *line.split(), "--set=mceliece348864f"], cwd=folder, check=True)


def pauses(seed):
    return itertools.cycle(random.Random(seed).choices([True, False], [1, 4], k=97))


class Core:
    def __init__(self, dut):
        # The models look for AXI's names without our suffixes.
        prefixes = ("axil_", "in_t", "out_t", "entropy_t")
        ports = {
            name[:-2]: handle
            for name, handle in dut._items()
            if name.startswith(prefixes) and name.endswith(("_i", "_o"))
        }
        ports = SimpleNamespace(_name="core", _log=dut._log, **ports)
        timing = (dut.clk_i, dut.rst_ni, False)
        self.dut = dut
        self.registers = axi.AxiLiteMaster(axi.AxiLiteBus.from_prefix(ports, "axil"), *timing)
        self.input = axi.AxiStreamSource(axi.AxiStreamBus.from_prefix(ports, "in"), *timing)
        self.output = axi.AxiStreamSink(axi.AxiStreamBus.from_prefix(ports, "out"), *timing)
        self.entropy = axi.AxiStreamSource(axi.AxiStreamBus.from_prefix(ports, "entropy"), *timing)
        write, read = self.registers.write_if, self.registers.read_if
        channels = [write.aw_channel, write.w_channel, write.b_channel, read.ar_channel]
        for seed, channel in enumerate([*channels, read.r_channel, self.input, self.entropy]):
            channel.set_pause_generator(pauses(seed))

    async def reset(self):
        Clock(self.dut.clk_i, 10, "ns").start()
        self.dut.rst_ni.value = 0
        await ClockCycles(self.dut.clk_i, 2)
        self.dut.rst_ni.value = 1
        assert await self.finish() == 0

    async def start(self, command, packet=None):
        await self.registers.write_dword(COMMAND, command)
        if packet:
            await self.input.send(packet)

    async def finish(self):
        await ClockCycles(self.dut.clk_i, 2)
        if not self.dut.idle_o.value:
            await RisingEdge(self.dut.idle_o)
        return await self.registers.read_dword(STATUS)

    async def receive(self):
        return bytes((await self.output.recv()).tdata)


@cocotb.test(timeout_time=2, timeout_unit="ms")
async def exchanges_survive_errors_and_wipes(dut):
    core = Core(dut)
    await core.reset()
    public, expanded, ciphertext, shared = (
        Path(name).read_bytes() for name in ["pk", "expanded", "ct", "ss"]
    )

    assert await core.registers.read_dword(SIZE) == 348864
    assert (await core.registers.read(COMMAND, 4)).resp == axi.AxiResp.SLVERR
    assert (await core.registers.write(COMMAND, bytes([WIPE]))).resp == axi.AxiResp.SLVERR

    await core.start(LOAD_KEY, expanded)
    assert await core.finish() == HAS_KEY
    await core.start(DECAPSULATE, ciphertext[:-1])
    assert await core.finish() == HAS_KEY | SHORT_INPUT

    core.output.set_pause_generator(pauses(9))
    await core.entropy.send(random.Random(1).randbytes(8192))
    await core.start(ENCAPSULATE, public)
    own_ciphertext, own_shared = await core.receive(), await core.receive()
    assert await core.finish() == HAS_KEY
    for packet, expected in [(ciphertext, shared), (own_ciphertext, own_shared)]:
        await core.start(DECAPSULATE, packet)
        assert await core.receive() == expected
        assert await core.finish() == HAS_KEY

    # A wipe ends the packet after the beat on offer, and is done before the sink is.
    core.output.clear_pause_generator()
    core.output.pause = True
    await core.start(DECAPSULATE, ciphertext)
    await RisingEdge(dut.out_tvalid_o)
    await core.start(WIPE)
    assert await core.finish() == OUTPUT_CUT
    core.output.pause = False
    assert await core.receive() == shared[:4]

    # It lets the source finish a packet too.
    await core.start(LOAD_KEY, expanded)
    await ClockCycles(dut.clk_i, 200)
    await core.start(WIPE)
    await core.input.wait()
    assert await core.finish() == 0
    assert core.output.empty()


def main(program, folder, *sources):
    for line in [
        "keygen --format raw --public pk --secret sk --force",
        "expand --secret sk --output expanded --force",
        "encap --public pk --ciphertext ct --shared ss --force",
    ]:
        goppa(program, line, folder)
    runner = get_runner("verilator")
    place = {"hdl_toplevel": "goppa_kem", "build_dir": folder, "timescale": ("1ns", "1ps")}
    log = Path(folder, "build.log")
    runner.build(sources=sources, parameters=DESIGN, build_args=["--assert"], log_file=log, **place)
    quiet = {"COCOTB_LOG_LEVEL": "WARNING", "PYTHONDONTWRITEBYTECODE": "1"}
    quiet["PYTHONWARNINGS"] = "ignore::DeprecationWarning"
    results = runner.test(test_module=Path(__file__).stem, extra_env=quiet, **place)
    assert get_results(results) == (1, 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
