"""Moves Trefoil's bus addresses to the SoC's, and keeps it out of everything else."""

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect.axi import RESP_DECERR, AXIInterface
from migen import If, Mux, Signal

BURST_BYTES = 256  # no burst crosses a multiple of this
MAX_WINDOW_BYTES = 1 << 28


class Windows(LiteXModule):
    """`regions` gives the SoC's region for each of Trefoil's base addresses.

    LiteX's bridges report no errors. So any other access goes to the first region instead, writes
    no byte, and is answered with DECERR. Trefoil has at most one read and one write under way.
    """

    def __init__(self, master: AXIInterface, regions: dict[int, SoCRegion]) -> None:
        for region in regions.values():
            if region.origin is None or (region.origin | region.size) % BURST_BYTES:
                raise ValueError("a region for Trefoil needs an origin and a size in 256 bytes")
        self.bus = AXIInterface()
        self.comb += master.connect(self.bus)
        read_strays = self._translate(master, "ar", regions)
        write_strays = self._translate(master, "aw", regions)
        self.comb += If(read_strays, master.r.resp.eq(RESP_DECERR))
        self.comb += If(write_strays, master.b.resp.eq(RESP_DECERR), self.bus.w.strb.eq(0))

    def _translate(self, master: AXIInterface, name: str, regions: dict[int, SoCRegion]) -> Signal:
        """Returns whether the channel's latest address lies in no window."""
        channel, address = getattr(master, name), getattr(self.bus, name).addr
        misses, missed, strays = Signal(reset=1), Signal(), Signal()
        self.comb += address.eq(next(iter(regions.values())).origin)
        for base, region in regions.items():
            end = base + min(region.size, MAX_WINDOW_BYTES)
            self.comb += If(
                (channel.addr >= base) & (channel.addr < end),
                address.eq(channel.addr - base + region.origin),
                misses.eq(0),
            )
        self.sync += missed.eq(strays)
        self.comb += strays.eq(Mux(channel.valid, misses, missed))
        return strays
