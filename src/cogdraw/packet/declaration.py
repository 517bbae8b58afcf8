"""The packet, as tables and reports know it. A study stores the drawings in it, each under its own test."""

from pathlib import Path

from cogdraw.core.test import Test
from cogdraw.packet.items import TESTS
from cogdraw.packet.result import PacketResult

PACKET = Test(
    name="packet",
    title="Packet",
    folder=Path(__file__).parent,
    result_type=PacketResult,
    headline=("moca_visuospatial", "moca_trail", "moca_cube", "moca_clock", "shulman", "mmse_pentagons"),
    legend={
        "outline": "outline",
        "right": "as it should be",
        "part": "hand, line or second figure",
        "wrong": "fault",
        "doubt": "uncertain",
    },
    redcap_prefix="",
    options=tuple(dict.fromkeys(option for test in TESTS for option in test.options)),
)
