"""Adds Trefoil to a LiteX SoC, as a peripheral with its own bus master."""

from pathlib import Path

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoC, SoCRegion
from litex.soc.interconnect.axi import AXIInterface, AXILiteInterface
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourceLevel
from migen import ClockSignal, Instance, ResetSignal, Signal

from .windows import Windows

__all__ = ["Trefoil", "add_trefoil"]

HOST_PORT_BYTES = 1 << 22
PERIPHERAL_BASE = 0x4000_0000
OUTSIDE_BASE = 0x5000_0000
NO_HOST_CALLS = (1 << 34) - 1

# The fields that Trefoil has of each AXI channel, beside valid and ready.
HOST_FIELDS = {"aw": "addr", "w": "data strb", "b": "resp", "ar": "addr", "r": "data resp"}
MASTER_FIELDS = {
    "aw": "addr len size burst prot",
    "w": "data strb last",
    "b": "resp",
    "ar": "addr len size burst prot",
    "r": "data resp last",
}


def _ports(
    prefix: str, bus: AXIInterface | AXILiteInterface, fields: dict[str, str], is_master: bool
) -> dict[str, Signal]:
    ports = {}
    for channel, names in fields.items():
        sends = is_master == (channel in ("aw", "w", "ar"))
        for name in ["valid", "ready", *names.split()]:
            side = "o" if sends != (name == "ready") else "i"
            signal = getattr(getattr(bus, channel), name)
            if name == "addr" and not is_master:
                signal = signal[: HOST_PORT_BYTES.bit_length() - 1]
            ports[f"{side}_{prefix}_{channel}{name}_{side}"] = signal
    return ports


class Trefoil(LiteXModule):
    """The block of `make verilog`. Its event is pending while the mailbox holds a word."""

    def __init__(self) -> None:
        self.host = AXILiteInterface()
        self.master = AXIInterface()
        self.ev = EventManager()
        self.ev.mail = EventSourceLevel()
        self.ev.finalize()
        self.specials += Instance(
            "trefoil",
            i_clk_i=ClockSignal(),
            i_rst_i=ResetSignal(),
            i_boot_i=0,
            i_abort_i=0,
            i_irq_i=0,
            o_irq_o=self.ev.mail.trigger,
            i_host_reply_i=NO_HOST_CALLS,
            **_ports("s_axi", self.host, HOST_FIELDS, is_master=False),
            **_ports("m_axi", self.master, MASTER_FIELDS, is_master=True),
        )


def add_trefoil(
    soc: SoC,
    verilog: Path | str,
    outside: SoCRegion,
    peripherals: SoCRegion | None = None,
    name: str = "trefoil",
) -> None:
    """Gives the SoC an uncached region `name`, an interrupt and a bus master.

    Trefoil sees the SoC's region `outside` as its outside memory, and `peripherals` as its
    peripherals. It can reach nothing else.
    """
    if not Path(verilog).is_file():
        raise FileNotFoundError(f"{verilog} is missing; `make verilog` writes it")
    regions = {OUTSIDE_BASE: outside} | ({PERIPHERAL_BASE: peripherals} if peripherals else {})
    trefoil = Trefoil()
    trefoil.windows = Windows(trefoil.master, regions)

    soc.platform.add_source(str(verilog))
    soc.add_module(name, trefoil)
    soc.bus.add_slave(name, trefoil.host, SoCRegion(size=HOST_PORT_BYTES, cached=False))
    soc.bus.add_master(name, trefoil.windows.bus)
    soc.add_constant(f"{name}_outside_base", outside.origin)
    soc.add_constant(f"{name}_outside_size", outside.size)
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)
